package units

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"nacre/internal/base/hint"
	"nacre/internal/base/lazy"
	"nacre/internal/base/suggest"
)

const maxNameLength = 60

func find(name string) (unit, error) {
	if strings.TrimSpace(name) == "" || len(name) > maxNameLength {
		return unit{}, fmt.Errorf("%.40q is not the name of a unit, such as km or pounds", name)
	}
	if u, ok := resolve(name); ok {
		return u, nil
	}
	names := slices.Compact(slices.Sorted(slices.Values(table().names)))
	units := suggest.Vocabulary{
		Names: slices.DeleteFunc(names, isShort),
		List: hint.Text("There are units of length, area, volume, weight, temperature, " +
			"time, speed, data and data rate"),
	}
	return unit{}, fmt.Errorf("unknown unit %q: %s", name, units.Hint(name))
}

// isShort holds for the symbols that are a part of too many names to be worth suggesting.
func isShort(name string) bool { return len(name) < 4 }

// tidy drops the punctuation of name and keeps its case.
func tidy(name string) string {
	name = strings.NewReplacer(
		".", "", "^", "", "**", "",
		"°", " ", "º", " ", "˚", " ", "-", " ", "_", " ", "(", " ", ")", " ", ",", " ",
		"²", "2", "³", "3", "µ", "u", "μ", "u", "′", "'", "’", "'", "″", `"`, "”", `"`,
	).Replace(name)
	return strings.Join(strings.Fields(name), " ")
}

// key is what the spellings of a tidy name have in common.
func key(name string) string {
	spelling := strings.NewReplacer("metre", "meter", "litre", "liter", "gramme", "gram",
		"feet", "foot", "inches", "inch", "ounce", "oz", "fluid", "fl", "degrees", "", "degree", "", "deg", "")
	var system, rest string
	for word := range strings.FieldsSeq(spelling.Replace(strings.ToLower(name))) {
		switch word {
		case "imperial", "imp", "uk", "british":
			system = "imp"
		case "us", "american":
			system = "us"
		case "metric", "short", "long", "troy":
			rest = word + rest
		case "liquid", "customary":
		default:
			perSecond := strings.HasSuffix(word, "ps") && word != "cups" && !strings.HasSuffix(word, "sps")
			if len(word) > 2 && !perSecond { // ms and mbps are not plurals
				word = strings.TrimSuffix(word, "s")
			}
			rest += word
		}
	}
	return system + rest
}

var (
	ratePattern   = lazy.Regexp(`(?i)^(.+?)(?: ?/ ?| per | an? )(.+)$`)
	squarePattern = lazy.Regexp(`(?i)^(?:(?:square|sq) ?(.+)|(.+?) ?(?:2|squared|sq))$`)
	cubePattern   = lazy.Regexp(`(?i)^(?:(?:cubic|cu) ?(.+)|(.+?) ?(?:3|cubed))$`)
)

// resolve reads a name from the table, or else as a rate, a square or a cube of units that are there.
func resolve(name string) (unit, bool) {
	name = tidy(name)
	if u, ok := listed(name); ok {
		return u, true
	}
	if parts := ratePattern().FindStringSubmatch(name); parts != nil {
		top, _ := listed(parts[1])
		bottom, _ := listed(parts[2])
		if rate, ok := map[kind]kind{length: speed, data: dataRate}[top.kind]; ok && bottom.kind == duration {
			return per(rate, top, bottom), true
		}
	}
	if side, ok := sideOf(squarePattern().FindStringSubmatch(name)); ok {
		return times(area, "²", side, side.size), true
	}
	if side, ok := sideOf(cubePattern().FindStringSubmatch(name)); ok {
		return times(volume, "³", side, new(big.Rat).Mul(side.size, side.size)), true
	}
	return unit{}, false
}

func listed(name string) (unit, bool) {
	if u, ok := table().exact[name]; ok {
		return u, true
	}
	// Mbs is no more bytes than Mb is.
	if u, ok := table().exact[strings.TrimSuffix(name, "s")]; ok && u.kind == data {
		return u, true
	}
	u, ok := table().folded[key(name)]
	return u, ok
}

// sideOf returns the length in a match of squarePattern or cubePattern.
func sideOf(match []string) (unit, bool) {
	if match == nil {
		return unit{}, false
	}
	side, _ := listed(match[1] + match[2])
	return side, side.kind == length
}

func times(kind kind, suffix string, u unit, factor *big.Rat) unit {
	u.kind = kind
	u.symbol += suffix
	u.size = new(big.Rat).Mul(u.size, factor)
	return u
}

func per(kind kind, top, bottom unit) unit {
	return times(kind, "/"+bottom.symbol, top, new(big.Rat).Inv(bottom.size))
}
