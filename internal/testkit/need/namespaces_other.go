//go:build !linux

package need

import "testing"

// Namespaces skips the test, even in CI, since only Linux has them.
func Namespaces(t testing.TB) {
	t.Helper()
	t.Skip("needs user namespaces, which only Linux has")
}
