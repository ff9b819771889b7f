// Nacre puts a language model in the terminal. README.md says how to use it.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"nacre/internal/cli"
	"nacre/internal/term"
)

func main() {
	putOffFirstCollection()
	os.Exit(cli.Main(os.Args[1:], os.Environ(), term.NewStreams(os.Stdin, os.Stdout, os.Stderr, os.Getenv)))
}

// putOffFirstCollection lets most runs end without one, by tripling the heap that sets it off.
func putOffFirstCollection() {
	usual := debug.SetGCPercent(300)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
