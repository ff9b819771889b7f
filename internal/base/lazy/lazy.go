// Package lazy puts off work that start-up does not need.
package lazy

import (
	"regexp"
	"sync/atomic"
)

// Regexp returns a function that compiles expression on its first call, and panics if it cannot.
func Regexp(expression string) func() *regexp.Regexp {
	// sync.OnceValue allocates over twice as much at start-up. At worst, two goroutines both compile it.
	var compiled atomic.Pointer[regexp.Regexp]
	return func() *regexp.Regexp {
		if compiled.Load() == nil {
			compiled.Store(regexp.MustCompile(expression))
		}
		return compiled.Load()
	}
}
