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
		Timezone string `json:"timezone,omitempty"`
	}
	run := func(_ context.Context, _ *Use, given arguments) (Output, error) {
		zone := time.Local
		if name := strings.TrimSpace(given.Timezone); name != "" && !strings.EqualFold(name, "local") {
			zone = findZone(name)
			if zone == nil {
				return Output{}, fmt.Errorf("unknown time zone %q; use an IANA name such as Asia/Tokyo or UTC", name)
			}
		}
		return Text(now().In(zone).Format("Monday 2006-01-02 15:04:05 MST (UTC-07:00)")), nil
	}
	return Define("get_time", "Get the current date and time.", run,
		Parameter{"timezone", "An IANA time zone such as Europe/Paris. Leave it out for the user's local time."})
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
	const description = "Evaluate arithmetic, exactly for integers and decimals of any size. " +
		"The operators are Python's: ** is power, ^ is XOR, // and % round down. " +
		"It has the usual functions and pi and e; angles are in radians and log is natural."
	type arguments struct {
		Expression Literal `json:"expression"`
	}
	run := func(ctx context.Context, _ *Use, given arguments) (Output, error) {
		return plain(calc.Evaluate(ctx, string(given.Expression)))
	}
	return Define("calculator", description, run,
		Parameter{"expression", "Such as 2**64 / 3 or sqrt(2) * sin(pi / 4)."})
}

func unitConvert() Tool {
	const description = "Convert between units of length, area, weight, temperature, data, volume, speed or time."
	type arguments struct {
		Value decimal `json:"value"`
		From  string  `json:"from"`
		To    string  `json:"to"`
	}
	run := func(_ context.Context, _ *Use, given arguments) (Output, error) {
		return plain(units.Convert(string(given.Value), given.From, given.To))
	}
	return Define("unit_convert", description, run,
		Parameter{"from", "A unit's name or symbol, such as miles, km/h, GiB or imperial gallons."})
}

func systemInfo() Tool {
	run := func(ctx context.Context, use *Use, _ struct{}) (Output, error) {
		use.NoteLocal()
		return Text(host.Vitals(ctx)), nil
	}
	return Define("system_info", "Describe the user's machine: OS, CPU, memory, disk and uptime.", run)
}
