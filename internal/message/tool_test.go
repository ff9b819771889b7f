package message

import (
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestChangedArgumentsStayValidJSON(t *testing.T) {
	change := strings.NewReplacer(`a"b`, "X", "123456", "Y", "n1", `"`).Replace
	for arguments, changed := range want.Cases(t, map[string]string{
		`{ "k": "a\"b", "pin": 123456, "l": [1, "\n1", "\u00e9", "n1"] }`: `{ "k": "X", "pin": "Y", "l": [1, "\n1", "\u00e9", "\""] }`,
		`{"cut": 123456`: `{"cut": Y`,
	}) {
		m := Message{Parts: []Part{{Kind: CallPart, Call: &Call{Arguments: arguments}}}}
		want.Equal(t, m.MapText(change).Calls()[0].Arguments, changed)
	}
}
