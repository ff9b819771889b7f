package tools

import (
	"context"
	"testing"
	"time"

	"nacre/internal/message"
	"nacre/internal/testkit/want"
)

func TestRun(t *testing.T) {
	registry := Registry{Timeout: time.Second, Tools: []Tool{
		getTime(func() time.Time { return time.Date(2027, 1, 2, 18, 30, 0, 0, time.UTC) }),
		Define("crash", "", func(context.Context, struct{}) (string, error) { panic("oops") }),
		Define("hang", "", func(context.Context, struct{}) (string, error) {
			<-t.Context().Done()
			return "", nil
		}),
	}}
	for _, c := range []struct {
		name, arguments, result string
		failed                  bool
	}{
		{"get_time", `{"timezone":"Asia/Tokyo"}`, "Sunday 2027-01-03 03:30:00 JST (UTC+09:00)", false},
		{"get_time", `{}`, "2027-01-0", false},
		{"get_time", `{"timezone":"Mars"}`, `unknown time zone "Mars"`, true},
		{"get_time", `{"zone":"Asia/Tokyo"}`, "do not fit the schema", true},
		{"get_time", `{"timezone":"UT`, "not run", true},
		{"get_date", `{}`, "the tools are: get_time, crash, hang", true},
		{"crash", `{}`, "crashed: oops", true},
		{"hang", `{}`, "limits.tool_seconds", true},
	} {
		result := registry.Run(t.Context(), message.Call{ID: "id", Name: c.name, Arguments: c.arguments})
		want.Contains(t, result.Text, c.result)
		want.Equal(t, result.Failed, c.failed)
		want.Equal(t, result.CallID, "id")
	}

	schema := string(registry.Specs()[0].Parameters)
	want.Contains(t, schema, `"type":"object"`, `"timezone":{"type":"string","description":"An IANA`)
	want.Lacks(t, schema, "required")
}
