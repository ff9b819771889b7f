// Package want has the few assertions that most of the tests make. A loop over cases that has no subtests ranges
// over [Cases] or [Each], so that a failure says which case it was.
package want

import (
	"reflect"
	"strings"
	"testing"
)

// Equal fails the test unless got and want are deeply equal.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%sgot  %#v\nwant %#v", inCase(t), got, want)
	}
}

// NoError stops the test if err is not nil.
func NoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%s%v", inCase(t), err)
	}
}

// Error stops the test if err is nil, and fails it unless the message holds each of parts.
func Error(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("%sgot no error, want one with %q", inCase(t), parts)
	}
	Contains(t, err.Error(), parts...)
}

// Contains fails the test unless text holds each of parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s%q is missing from:\n%.4000s", inCase(t), part, text)
		}
	}
}

// Lacks fails the test if text holds any of parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%s%q should not be in:\n%.4000s", inCase(t), part, text)
		}
	}
}
