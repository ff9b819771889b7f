package tools

import (
	"context"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Windows, Android and small containers have no zone files
)

type timeArguments struct {
	Timezone string `json:"timezone,omitempty" jsonschema:"An IANA time zone such as Europe/Paris. Leave it out for the user's local time."`
}

func getTime(now func() time.Time) Tool {
	return Define("get_time", "Get the current date and time.", func(_ context.Context, arguments timeArguments) (string, error) {
		zone := time.Local
		if name := strings.TrimSpace(arguments.Timezone); name != "" && !strings.EqualFold(name, "local") {
			var err error
			if zone, err = time.LoadLocation(name); err != nil {
				return "", fmt.Errorf("unknown time zone %q; use an IANA name such as Asia/Tokyo or UTC", name)
			}
		}
		return now().In(zone).Format("Monday 2006-01-02 15:04:05 MST (UTC-07:00)"), nil
	})
}
