// Package lazy puts off work that start-up does not need.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles expression on its first call, and panics if it cannot.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
