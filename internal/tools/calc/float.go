package calc

import "math/big"

// The constants have more digits than roundedBits keeps.
func pi() number {
	return parsed("3.141592653589793238462643383279502884197169399375105820974944592307816406286208999")
}

func euler() number {
	return parsed("2.718281828459045235360287471352662497757247093699959574966967627724076630353547595")
}

func ln2() number {
	return parsed("0.693147180559945309417232121458176568075500134360255254120680009493393621969694716")
}

func parsed(digits string) number {
	f, _ := new(big.Float).SetPrec(roundedBits).SetString(digits)
	return within(f, roundedBits-1)
}

// nearZero applies math's Sin, Atan, Expm1 or Log1p to an x that the caller has brought close to zero.
// There each is good to its last bit or two, has a slope under 1.5, and differs from x by under x*x.
func nearZero(f func(float64) float64, x number) number {
	const (
		goodBits = 51
		steepest = 1.5
		widest   = 0.01
	)
	if x.slack.Cmp(big.NewFloat(widest)) > 0 {
		panic(imprecise())
	}
	if reach := x.widened(size(x.value)).slack; reach.MantExp(nil) < -goodBits || reach.Sign() == 0 {
		return fit(x.widened(times(reach, reach)))
	}
	argument, _ := x.value.Float64()
	lost := new(big.Rat).SetFloat64(argument)
	x = x.widened(size(lost.Sub(lost, x.value)))
	return within(big.NewFloat(f(argument)), goodBits).widened(times(x.slack, big.NewFloat(steepest)))
}

// reduce splits x into count*period + rest, where the rest is at most half a period from zero.
func (m *machine) reduce(x, period number) (count, rest number) {
	count = m.div(x, period).nearest()
	return count, m.sub(x, m.mul(count, period))
}
