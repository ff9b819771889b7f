//go:build !linux && !darwin

package undo

import (
	"errors"
	"os"
)

func clone(*os.File, string) error { return errors.ErrUnsupported }

func birth(string) int64 { return 0 }

func readAttributes(string) string { return "" }

func writeAttributes(_, _ string) {}
