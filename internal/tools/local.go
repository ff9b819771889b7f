package tools

import (
	"context"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Windows, Android and small containers have no zone files

	"nacre/internal/secret"
	"nacre/internal/sh/host"
	"nacre/internal/tools/calc"
	"nacre/internal/tools/units"
)

// Local returns the tools that need no network.
func Local(masker *secret.Masker) []Tool {
	return []Tool{getTime(time.Now), calculator(), unitConvert(), hashEncode(masker), passwordGen(masker), systemInfo()}
}

func getTime(now func() time.Time) Tool {
	type arguments struct {
		Timezone string `json:"timezone,omitempty" jsonschema:"An IANA time zone such as Europe/Paris. Leave it out for the user's local time."`
	}
	return Define("get_time", "Get the current date and time.", func(_ context.Context, _ *Use, given arguments) (string, error) {
		zone := time.Local
		if name := strings.TrimSpace(given.Timezone); name != "" && !strings.EqualFold(name, "local") {
			if zone = findZone(name); zone == nil {
				return "", fmt.Errorf("unknown time zone %q; use an IANA name such as Asia/Tokyo or UTC", name)
			}
		}
		return now().In(zone).Format("Monday 2006-01-02 15:04:05 MST (UTC-07:00)"), nil
	})
}

// findZone also takes an offset such as UTC+5:30, and a zone's name or its city in any letter case.
func findZone(name string) *time.Location {
	offset := strings.TrimPrefix(strings.TrimPrefix(strings.ToUpper(name), "UTC"), "GMT")
	if hours, _, _ := strings.Cut(offset, ":"); len(hours) == 2 {
		offset = offset[:1] + "0" + offset[1:]
	}
	for _, layout := range []string{"-07", "-07:00", "-0700"} {
		if parsed, err := time.Parse(layout, offset); err == nil {
			_, seconds := parsed.Zone()
			return time.FixedZone("", seconds)
		}
	}
	titled := []byte(strings.ToLower(strings.ReplaceAll(name, " ", "_")))
	for i := range titled {
		if i == 0 || strings.ContainsRune("/_-", rune(titled[i-1])) {
			copy(titled[i:], strings.ToUpper(string(titled[i : i+1]))[:1])
		}
	}
	names := []string{name, strings.ToUpper(name), string(titled)}
	for region := range strings.FieldsSeq("Europe America Asia Africa Australia Pacific Atlantic Indian") {
		names = append(names, region+"/"+string(titled))
	}
	for _, name := range names {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone
		}
	}
	return nil
}

func calculator() Tool {
	type arguments struct {
		Expression literal `json:"expression" jsonschema:"Such as 2**64 / 3 or sqrt(2) * sin(pi / 4)."`
	}
	return Define("calculator", "Evaluate arithmetic, exactly for integers and decimals of any size. The operators are Python's: ** is power, ^ is XOR, "+
		"// and % round down. It has the usual functions and pi and e; angles are in radians and log is natural.",
		func(ctx context.Context, _ *Use, given arguments) (string, error) {
			return calc.Evaluate(ctx, string(given.Expression))
		})
}

func unitConvert() Tool {
	type arguments struct {
		Value decimal `json:"value"`
		From  string  `json:"from" jsonschema:"A unit's name or symbol, such as miles, km/h, GiB or imperial gallons."`
		To    string  `json:"to"`
	}
	return Define("unit_convert", "Convert between units of length, area, weight, temperature, data, volume, speed or time.",
		func(_ context.Context, _ *Use, given arguments) (string, error) {
			return units.Convert(string(given.Value), given.From, given.To)
		})
}

func systemInfo() Tool {
	return Define("system_info", "Describe the user's machine: OS, CPU, memory, disk and uptime.", func(ctx context.Context, use *Use, _ struct{}) (string, error) {
		use.result.Local = true
		return host.Vitals(ctx), nil
	})
}
