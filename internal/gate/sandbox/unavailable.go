//go:build !linux || android || !(amd64 || arm64)

package sandbox

import "context"

// Run runs nothing on this system, and says so.
func (t Trial) Run(context.Context) (Report, error) {
	return Report{}, refusal{cause: "it needs Linux on amd64 or arm64"}.forUser()
}

func serve() (status int, isChild bool) { return 0, false }
