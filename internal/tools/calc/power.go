package calc

import (
	"math"
	"math/big"
)

// maxDegree is the highest root for which an exact answer is sought, and the highest power of an
// inexact value that is multiplied out.
const maxDegree = 64

func (m *machine) pow(x, y number) number {
	lowPower := y.isInt() && y.value.Sign() > 0 && atMost(y.value.Num(), maxDegree) < maxDegree
	if lowPower && !x.exact() {
		power := x
		for range y.value.Num().Int64() - 1 {
			power = m.mul(power, x)
		}
		return power
	}
	switch m.sign(x) {
	case 0:
		if m.sign(y) < 0 {
			panic(failf("division by zero: 0 has no negative power"))
		}
		return small(1 - m.sign(y))
	case -1:
		n, ok := m.asInteger(y)
		if !ok {
			panic(failf("a fractional power of a negative number is not a real number; for a cube root, use cbrt"))
		}
		return m.mul(m.pow(x.neg(), whole(n)), small(1-2*int(n.Bit(0))))
	}
	if power, ok := m.exactPow(x, y); ok {
		return fit(power)
	}
	return m.exp(m.mul(y, m.ln(x)))
}

// exactPow returns x**y, for a positive x, if that is rational and short enough to write out.
func (m *machine) exactPow(x, y number) (number, bool) {
	degree := atMost(y.value.Denom(), maxDegree+1)
	if !x.exact() || !y.exact() || degree > maxDegree {
		return number{}, false
	}
	top, topExact := m.root(x.value.Num(), degree)
	bottom, bottomExact := m.root(x.value.Denom(), degree)
	n := atMost(y.value.Num(), maxBits+1)
	topBits, bottomBits := n*int64(top.BitLen()-1), n*int64(bottom.BitLen()-1)
	tooLong := max(topBits, bottomBits) > maxBits || min(topBits, bottomBits) > maxFractionBits
	if !topExact || !bottomExact || tooLong {
		return number{}, false
	}
	m.spend(1, int(topBits+bottomBits), int(topBits+bottomBits)/4)
	if y.value.Sign() < 0 {
		top, bottom = bottom, top
	}
	raised := func(base *big.Int) *big.Int { return new(big.Int).Exp(base, big.NewInt(n), nil) }
	return exactly(new(big.Rat).SetFrac(raised(top), raised(bottom))), true
}

func (m *machine) sqrt(x number) number {
	if x.mayBeZero() {
		_, most := x.abs().ends()
		return small(0).widened(upward().Sqrt(size(most)))
	}
	if x.value.Sign() < 0 {
		panic(failf("the square root of a negative number is not a real number"))
	}
	if root, ok := m.exactPow(x, half()); ok {
		return root
	}
	root := new(big.Float).Sqrt(x.float())
	return within(root, roundedBits-2).widened(upward().Quo(x.slack, root))
}

func (m *machine) cbrt(x number) number {
	return signedAs(x, m.pow(x.abs(), exactly(big.NewRat(1, 3))))
}

// exp takes out the powers of two first, since a float64 ends at 1e308.
func (m *machine) exp(x number) number {
	doublings, rest := m.reduce(x, ln2())
	switch {
	case m.compare(doublings, small(maxBits)) > 0:
		panic(tooLarge())
	case m.compare(doublings, small(-maxBits)) < 0:
		panic(tooSmall())
	}
	return m.mul(m.pow(small(2), doublings), m.add(small(1), nearZero(math.Expm1, rest)))
}

// ln takes out the powers of two first, which leaves a value from 0.7 to 1.4.
func (m *machine) ln(x number) number {
	if m.sign(x) <= 0 {
		panic(failf("a logarithm is defined only for positive numbers"))
	}
	doublings := small(times(size(x.value), big.NewFloat(math.Sqrt2)).MantExp(nil) - 1)
	rest := m.div(x, m.pow(small(2), doublings))
	return m.add(m.mul(doublings, ln2()), nearZero(math.Log1p, m.sub(rest, small(1))))
}

// log is exact when x is a whole power of base.
func (m *machine) log(x, base number) number {
	if m.compare(base, small(1)) == 0 {
		panic(failf("a logarithm is not defined for base 1"))
	}
	y := m.div(m.ln(x), m.ln(base))
	if power, ok := m.exactPow(base, y.nearest()); ok && x.exact() && power.value.Cmp(x.value) == 0 {
		return y.nearest()
	}
	return y
}
