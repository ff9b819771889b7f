package calc

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	"nacre/internal/base/amount"
)

const (
	shownDigits       = 15     // of an approximate value, at most
	leastDigits       = 6      // with fewer certain, it is refused
	maxIntegerDigits  = 10_000 // longer exact values are shown as approximate ones
	maxDecimalDigits  = 100
	maxFractionLength = 60
	maxLeadingZeros   = 9 // a smaller value gets an exponent
)

// format returns x as text, with remarks if the text is not the exact value.
func (m *machine) format(x number) (string, []string) {
	remarks := []string{"approximate"}
	if m.assumed {
		remarks = append(remarks, "values that agree to 60 places were taken for equal")
	}
	if x.mayBeZero() {
		places := int(float64(-x.slack.MantExp(nil)-1) * math.Log10(2))
		if places < leastDigits {
			panic(imprecise())
		}
		return "0", append(remarks, fmt.Sprintf("to %d decimal places", places-1))
	}
	if !x.exact() {
		return certainDigits(x), remarks
	}
	text, complete := inFull(x.value)
	switch {
	case m.assumed:
	case complete:
		remarks = nil
	case x.isInt():
		remarks = append(remarks, "the integer has "+amount.Of(len(x.abs().value.RatString()), "digit"))
	case len(x.value.String()) <= maxFractionLength:
		remarks = append(remarks, "exactly "+x.value.String())
	}
	if !complete {
		text = decimal(x.value, shownDigits)
	}
	return text, remarks
}

// certainDigits rounds x to the most digits that are the same whatever its error is.
func certainDigits(x number) string {
	low, high := x.ends()
	for count := shownDigits; count >= leastDigits; count-- {
		if text := decimal(low, count); text == decimal(high, count) {
			return text
		}
	}
	panic(imprecise())
}

// inFull writes every digit of r, if they are few enough.
func inFull(r *big.Rat) (string, bool) {
	if r.IsInt() {
		text := r.RatString()
		return text, len(strings.TrimPrefix(text, "-")) <= maxIntegerDigits
	}
	text := decimal(r, maxDecimalDigits)
	back, ok := new(big.Rat).SetString(text)
	return text, ok && back.Cmp(r) == 0
}

// decimal rounds r, which is not zero, to count significant digits and drops trailing zeros.
func decimal(r *big.Rat, count int) string {
	if r.Sign() < 0 {
		return "-" + decimal(new(big.Rat).Neg(r), count)
	}
	// The estimate is never above the exponent of the leading digit.
	exponent := int(math.Floor(float64(magnitude(r)-1)*math.Log10(2))) - 1
	var digits string
	for ; ; exponent++ {
		scale, _ := new(big.Rat).SetString(fmt.Sprint("1e", count-1-exponent))
		digits = scale.Mul(scale, r).FloatString(0)
		if len(digits) <= count {
			break
		}
	}
	point, suffix := exponent+1, ""
	switch {
	case exponent >= count || exponent < -maxLeadingZeros-1:
		point, suffix = 1, fmt.Sprintf("e%+d", exponent)
	case exponent < 0:
		point, digits = 1, strings.Repeat("0", -exponent)+digits
	}
	return strings.TrimSuffix(digits[:point]+"."+strings.TrimRight(digits[point:], "0"), ".") + suffix
}
