package fence

import "testing"

func TestClose(t *testing.T) {
	for text, added := range map[string]string{
		"prose":                           "",
		"```go\nx\n```":                   "",
		"```go\nx":                        "\n```",
		"```go\nx\n":                      "```",
		"see\n~~~~":                       "\n~~~~",
		"````md\n```go\nx\n```":           "\n````",
		"1. ```sh\n   ls":                 "\n   ```",
		"> ```\n> x":                      "\n> ```",
		"> ```\n> x\n\nafter a quotation": "",
	} {
		if got := Close(text); got != text+added {
			t.Errorf("%q: got %q, want %q added", text, got, added)
		}
	}
}
