package units

import (
	"fmt"
	"math/big"
	"strings"

	"nacre/internal/base/lazy"
)

const (
	maxValueLength = 100
	shownDigits    = 12
	maxWholeDigits = 30 // a whole result is shown in full up to this length, since bytes are counted
)

const (
	// decimalForm allows commas only between thousands, and no exponent large enough to be slow.
	decimalForm  = `(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?(?:[eE][-+]?\d{1,3})?`
	fractionForm = `[1-9]\d*/[1-9]\d*`
)

var valuePattern = lazy.Regexp(`^[-+]?(?:` + decimalForm + `|` + fractionForm + `)$`)

func parseValue(text string) (*big.Rat, error) {
	text = strings.ReplaceAll(text, "−", "-")
	if len(text) <= maxValueLength && valuePattern().MatchString(text) {
		if value, ok := new(big.Rat).SetString(strings.ReplaceAll(text, ",", "")); ok {
			return value, nil
		}
	}
	return nil, fmt.Errorf("the value %.40q is not a number such as 12.5, 3/4 or 1e6, or is out of range", text)
}

func formatValue(value *big.Rat) string {
	if whole := value.RatString(); value.IsInt() && len(whole) <= maxWholeDigits {
		return whole
	}
	text := new(big.Float).SetPrec(128).SetRat(value).Text('g', shownDigits)
	if strings.Contains(text, "e-0") { // down to 1e-09, zeros are easier to read
		rounded, _ := new(big.Rat).SetString(text)
		places, _ := rounded.FloatPrec()
		return rounded.FloatString(places)
	}
	return text
}
