package calc

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	"nacre/internal/base/amount"
)

const (
	shownDigits       = 15     // of an approximate value
	maxIntegerDigits  = 10_000 // longer exact values are shown as approximate ones
	maxDecimalDigits  = 100
	maxFractionLength = 60
	maxLeadingZeros   = 9  // a smaller value gets an exponent
	certainBits       = 80 // how closely the ends of an interval must agree for it to be shown
)

// format returns x as text, with remarks if the text is not the exact value.
func (m *machine) format(x number) (string, []string) {
	remarks := []string{"approximate"}
	if m.sign(x) == 0 {
		x = small(0)
	}
	if !x.exact() {
		if magnitude(x.width()) > magnitude(x.lo)-certainBits {
			panic(failure{errImprecise})
		}
		return decimal(x.lo, shownDigits), remarks
	}
	text, complete := inFull(x.lo)
	switch {
	case m.assumed:
	case complete:
		remarks = nil
	case x.isInt():
		remarks = append(remarks, "the integer has "+amount.Of(len(new(big.Int).Abs(x.lo.Num()).String()), "digit"))
	case len(x.lo.String()) <= maxFractionLength:
		remarks = append(remarks, "exactly "+x.lo.String())
	}
	if !complete {
		text = decimal(x.lo, shownDigits)
	}
	return text, remarks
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
		if digits = scale.Mul(scale, r).FloatString(0); len(digits) <= count {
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
