package term

import "github.com/atotto/clipboard"

func copyLocally(text string, _ func(string) string) error { return clipboard.WriteAll(text) }
