// Package units converts between units of measure, named as people write them. Every definition is
// exact, and only the printed result is rounded.
package units

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// kind is what a unit measures.
type kind string

const (
	length      kind = "length"
	area        kind = "area"
	volume      kind = "volume"
	weight      kind = "weight"
	temperature kind = "temperature"
	duration    kind = "time"
	speed       kind = "speed"
	data        kind = "data"
	dataRate    kind = "data rate"
)

// unit says that a value v is (v + offset) * size of its kind's base unit.
type unit struct {
	kind         kind
	symbol       string
	size, offset *big.Rat
	remark       string // how a doubtful name was read
}

// Convert returns a line such as "5 mi = 8.04672 km". Value is decimal text or a fraction. If a name
// had to be read one way of several, the symbol or a closing remark in parentheses says which.
func Convert(value, from, to string) (string, error) {
	value = strings.TrimSpace(value)
	quantity, err := parseValue(value)
	if err != nil {
		return "", err
	}
	source, err := find(from)
	if err != nil {
		return "", err
	}
	target, err := find(to)
	if err != nil {
		return "", err
	}
	source, target = beside(from, source, target), beside(to, target, source)
	if source.kind != target.kind {
		return "", fmt.Errorf("cannot convert %s (%s) to %s (%s)",
			source.symbol, source.kind, target.symbol, target.kind)
	}

	quantity.Add(quantity, source.offset).Mul(quantity, source.size)
	if source.kind == temperature && quantity.Sign() < 0 {
		return "", fmt.Errorf("%s %s is below absolute zero", value, source.symbol)
	}
	quantity.Quo(quantity, target.size).Sub(quantity, target.offset)

	line := fmt.Sprintf("%s %s = %s %s", value, source.symbol, formatValue(quantity), target.symbol)
	remarks := slices.DeleteFunc([]string{source.remark, target.remark}, func(s string) bool { return s == "" })
	if len(remarks) > 0 {
		line += " (" + strings.Join(slices.Compact(remarks), "; ") + ")"
	}
	return line, nil
}

// beside rereads name, which alone means u, in the light of the other unit of the conversion.
func beside(name string, u, other unit) unit {
	if u.symbol == "oz" && other.kind == volume {
		name = "fl oz"
		u, _ = resolve(name)
	}
	if strings.HasPrefix(other.symbol, "imp ") { // an imperial gallon is asked for in imperial pints
		if imperial, ok := resolve("imperial " + name); ok && imperial.symbol != other.symbol {
			return imperial
		}
	}
	if tidy(name) == "b" && other.remark == lowerCaseBytes {
		u, _ = resolve("B")
	}
	return u
}
