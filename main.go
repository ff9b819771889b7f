// Nacre puts a language model in the terminal. README.md says how to use it.
package main

import (
	"os"

	"nacre/internal/cli"
	"nacre/internal/term"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Environ(), term.NewStreams(os.Stdin, os.Stdout, os.Stderr, os.Getenv)))
}
