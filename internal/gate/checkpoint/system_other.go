//go:build !linux && !darwin

package checkpoint

import (
	"errors"
	"os"
)

func clone(*os.File, string) error { return errors.ErrUnsupported }

func attributesAt(string) string { return "" }

func changeAttributes(_, _, _ string) error { return nil }
