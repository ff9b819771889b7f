package calc

import "math/big"

// guardBits are carried beyond the working precision, and absorb the rounding of a whole series.
const guardBits = 64

func (m *machine) float(n int64) *big.Float {
	return new(big.Float).SetPrec(m.precision + guardBits).SetInt64(n)
}

// padded is the interval from lo to hi, widened by more than the relative error of a series.
func (m *machine) padded(lo, hi *big.Float) number {
	margin := func(f *big.Float) *big.Float {
		return new(big.Float).SetMantExp(new(big.Float).Abs(f), -int(m.precision))
	}
	return between(m.float(0).Sub(lo, margin(lo)), m.float(0).Add(hi, margin(hi)))
}

// rising applies an increasing function to x.
func (m *machine) rising(f func(*big.Float) *big.Float, x number) number {
	lo, hi := m.floats(x)
	return m.fit(m.padded(f(lo), f(hi)))
}

// series sums first and the terms after it until they stop mattering. The kth is the one before it,
// times x, times the fraction step(k).
func (m *machine) series(first, x *big.Float, step func(k int64) (top, bottom int64)) *big.Float {
	sum, term, factor := m.float(0).Set(first), m.float(0).Set(first), new(big.Float)
	bits := int(sum.Prec())
	for k := int64(1); term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-bits; k++ {
		m.spend(1, bits+512, bits+512)
		top, bottom := step(k)
		term.Mul(term, x).Mul(term, factor.SetInt64(top)).Quo(term, factor.SetInt64(bottom))
		sum.Add(sum, term)
	}
	return sum
}

// arcSeries is atanh(x) if sign is 1 and atan(x) if it is -1, for a small x.
func (m *machine) arcSeries(x *big.Float, sign int64) *big.Float {
	return m.series(x, m.float(0).Mul(x, x), func(k int64) (int64, int64) { return sign * (2*k - 1), 2*k + 1 })
}

func (m *machine) piOver4() *big.Float {
	if m.quarterPi == nil {
		m.quarterPi = m.atanFloat(m.float(1))
	}
	return m.quarterPi
}

// reduce splits x into count*period + rest, where |rest| < period.
func (m *machine) reduce(x, period *big.Float) (count *big.Int, rest *big.Float) {
	count, _ = m.float(0).Quo(x, period).Int(nil)
	rest = m.float(0).SetInt(count)
	return count, rest.Sub(x, rest.Mul(rest, period))
}

func (m *machine) lnOf2() *big.Float {
	if m.ln2 == nil {
		m.ln2 = m.lnNear1(m.float(2))
	}
	return m.ln2
}

// lnNear1 is 2 atanh((x-1)/(x+1)).
func (m *machine) lnNear1(x *big.Float) *big.Float {
	y := m.float(0).Sub(x, m.float(1))
	y = m.arcSeries(y.Quo(y, m.float(0).Add(x, m.float(1))), 1)
	return y.Add(y, y)
}

func (m *machine) lnFloat(x *big.Float) *big.Float {
	// With the mantissa from 0.75 to 1.5, an x near 1 has no exponent to cancel against.
	mantissa := new(big.Float)
	exponent := x.MantExp(mantissa)
	if mantissa.Cmp(big.NewFloat(0.75)) < 0 {
		mantissa.SetMantExp(mantissa, 1)
		exponent--
	}
	y := m.float(int64(exponent))
	return y.Mul(y, m.lnOf2()).Add(y, m.lnNear1(mantissa))
}

func (m *machine) expFloat(x *big.Float) *big.Float {
	doublings, rest := m.reduce(x, m.lnOf2())
	y := m.series(m.float(1), rest, func(k int64) (int64, int64) { return 1, k })
	return y.SetMantExp(y, int(doublings.Int64()))
}

func (m *machine) sinFloat(x *big.Float) *big.Float {
	_, rest := m.reduce(x, m.float(0).Mul(m.piOver4(), m.float(8)))
	return m.series(rest, m.float(0).Mul(rest, rest), func(k int64) (int64, int64) { return -1, 2 * k * (2*k + 1) })
}

// atanFloat first halves the angle a few times, by x / (1 + sqrt(1 + x*x)).
func (m *machine) atanFloat(x *big.Float) *big.Float {
	const halvings = 6
	for range halvings {
		y := m.float(0).Mul(x, x)
		y.Add(y, m.float(1)).Sqrt(y).Add(y, m.float(1))
		x = y.Quo(x, y)
	}
	y := m.arcSeries(x, -1)
	return y.SetMantExp(y, halvings)
}
