//go:build !android

package cli

func adaptToSystem() {}
