package calc

import "math/big"

// maxRootDegree is the highest root for which an exact answer is sought.
const maxRootDegree = 64

func (m *machine) pow(x, y number) number {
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
	if x.exact() && y.exact() {
		if power, ok := m.exactPow(x.lo, y.lo); ok {
			return m.fit(exactly(power))
		}
	}
	return m.exp(m.mul(y, m.ln(x)))
}

// exactPow returns x**y, for a positive x, if that is rational and short enough to write out.
func (m *machine) exactPow(x, y *big.Rat) (*big.Rat, bool) {
	top, bottom := x.Num(), x.Denom()
	if degree := atMost(y.Denom(), maxRootDegree+1); degree > maxRootDegree {
		return nil, false
	} else if degree > 1 {
		var topExact, bottomExact bool
		top, topExact = m.root(top, degree)
		bottom, bottomExact = m.root(bottom, degree)
		if !topExact || !bottomExact {
			return nil, false
		}
	}
	n := atMost(y.Num(), maxBits+1)
	topBits, bottomBits := n*int64(top.BitLen()-1), n*int64(bottom.BitLen()-1)
	if max(topBits, bottomBits) > maxBits || min(topBits, bottomBits) > maxFractionBits {
		return nil, false
	}
	m.spend(1, int(topBits+bottomBits), int(topBits+bottomBits)/4)
	if y.Sign() < 0 {
		top, bottom = bottom, top
	}
	return new(big.Rat).SetFrac(new(big.Int).Exp(top, big.NewInt(n), nil), new(big.Int).Exp(bottom, big.NewInt(n), nil)), true
}

func (m *machine) sqrt(x number) number {
	if m.sign(x) < 0 {
		panic(failf("the square root of a negative number is not a real number"))
	}
	return m.pow(x, half())
}

func (m *machine) cbrt(x number) number {
	return m.mul(m.pow(m.abs(x), exactly(big.NewRat(1, 3))), small(m.sign(x)))
}

func (m *machine) exp(x number) number {
	const limit = maxBits * 7 / 10 // just over maxBits * ln 2
	switch {
	case x.exact() && x.lo.Sign() == 0:
		return small(1)
	case m.compare(x, small(limit)) > 0:
		panic(tooLarge())
	case m.compare(x, small(-limit)) < 0:
		panic(tooSmall())
	}
	return m.rising(m.expFloat, x)
}

func (m *machine) ln(x number) number {
	if m.sign(x) <= 0 {
		panic(failf("a logarithm is defined only for positive numbers"))
	}
	return m.rising(m.lnFloat, x)
}

// log is exact when x is a whole power of base.
func (m *machine) log(x, base number) number {
	if m.compare(base, small(1)) == 0 {
		panic(failf("a logarithm is not defined for base 1"))
	}
	y := m.div(m.ln(x), m.ln(base))
	if x.exact() && base.exact() {
		n := m.floor(exactly(y.hi))
		if power, ok := m.exactPow(base.lo, n.lo); ok && power.Cmp(x.lo) == 0 {
			return n
		}
	}
	return y
}
