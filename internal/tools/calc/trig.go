package calc

import "math/big"

func (m *machine) pi() number {
	quarter := m.piOver4()
	return m.mul(m.padded(quarter, quarter), small(4))
}

func (m *machine) rightAngle() number      { return m.mul(m.pi(), half()) }
func (m *machine) radians(x number) number { return m.div(m.mul(x, m.pi()), small(180)) }
func (m *machine) degrees(x number) number { return m.div(m.mul(x, small(180)), m.pi()) }

// sin moves no faster than its argument, so one sample and the width of x bound it.
func (m *machine) sin(x number) number {
	if magnitude(x.lo) > int(m.precision) {
		panic(failure{errImprecise})
	}
	lo, hi := m.floats(x)
	sample := m.sinFloat(lo)
	// The padding also covers the error of taking whole turns from x, which grows with x.
	slack := m.padded(lo, hi).width()
	return m.add(m.padded(sample, sample), number{new(big.Rat).Neg(slack), slack})
}

func (m *machine) cos(x number) number {
	if x.exact() && x.lo.Sign() == 0 {
		return small(1)
	}
	return m.sin(m.add(x, m.rightAngle()))
}

// ratio is the value of a function such as tan, which has a pole where bottom is zero.
func (m *machine) ratio(function string, top, bottom number) number {
	if m.sign(bottom) == 0 {
		panic(failf("%s is undefined at that angle", function))
	}
	return m.div(top, bottom)
}

func (m *machine) atan(x number) number { return m.rising(m.atanFloat, x) }

func (m *machine) atan2(y, x number) number {
	side := m.sign(x)
	if side == 0 {
		return m.mul(m.rightAngle(), small(m.sign(y)))
	}
	angle := m.atan(m.div(y, x))
	switch {
	case side > 0:
		return angle
	case m.sign(y) < 0:
		return m.sub(angle, m.pi())
	}
	return m.add(angle, m.pi())
}

// otherLeg is sqrt(1 - x*x), for asin and acos.
func (m *machine) otherLeg(x number) number {
	square := m.sub(small(1), m.mul(x, x))
	if m.sign(square) < 0 {
		panic(failf("asin and acos are defined only from -1 to 1"))
	}
	return m.sqrt(square)
}

func (m *machine) hypot(sides ...number) number {
	sum := small(0)
	for _, side := range sides {
		sum = m.add(sum, m.mul(side, side))
	}
	return m.sqrt(sum)
}

func (m *machine) sinh(x number) number { return m.mul(m.sub(m.exp(x), m.exp(x.neg())), half()) }
func (m *machine) cosh(x number) number { return m.mul(m.add(m.exp(x), m.exp(x.neg())), half()) }

func (m *machine) tanh(x number) number {
	// Far out, exp would overflow, and tanh is nearer to 1 than the precision can tell.
	if m.compare(m.abs(x), small(int(m.precision))) > 0 {
		one := big.NewFloat(float64(m.sign(x)))
		return m.padded(one, one)
	}
	return m.div(m.sinh(x), m.cosh(x))
}

func (m *machine) asinh(x number) number {
	return m.mul(m.ln(m.add(m.abs(x), m.hypot(x, small(1)))), small(m.sign(x)))
}

func (m *machine) acosh(x number) number {
	if m.compare(x, small(1)) < 0 {
		panic(failf("acosh is defined only from 1 upward"))
	}
	return m.ln(m.add(x, m.sqrt(m.sub(m.mul(x, x), small(1)))))
}

func (m *machine) atanh(x number) number {
	if m.compare(m.abs(x), small(1)) >= 0 {
		panic(failf("atanh is defined only between -1 and 1"))
	}
	return m.mul(m.ln(m.div(m.add(small(1), x), m.sub(small(1), x))), half())
}
