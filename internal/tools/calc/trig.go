package calc

import "math"

func (m *machine) rightAngle() number      { return m.mul(pi(), half()) }
func (m *machine) radians(x number) number { return m.div(m.mul(x, pi()), small(180)) }
func (m *machine) degrees(x number) number { return m.div(m.mul(x, small(180)), pi()) }

func (m *machine) sin(x number) number {
	halfTurns, rest := m.reduce(x, pi())
	if halfTurns.value.Num().Bit(0) == 1 {
		rest = rest.neg()
	}
	return nearZero(math.Sin, rest)
}

func (m *machine) cos(x number) number {
	if x.exact() && x.value.Sign() == 0 {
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

func (m *machine) atan2(y, x number) number {
	if y.abs().value.Cmp(x.abs().value) > 0 {
		return m.sub(signedAs(y, m.rightAngle()), nearZero(math.Atan, m.div(x, y)))
	}
	side := m.sign(x)
	if side == 0 {
		return small(0)
	}
	angle := nearZero(math.Atan, m.div(y, x))
	switch {
	case side > 0:
		return angle
	case m.sign(y) < 0:
		return m.sub(angle, pi())
	}
	return m.add(angle, pi())
}

// otherLeg is sqrt(1 - x*x), for asin and acos.
func (m *machine) otherLeg(x number) number {
	square := m.sub(small(1), m.mul(x, x))
	if square.value.Sign() < 0 && !square.mayBeZero() {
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
	// Far out, exp would overflow, and tanh is nearer to 1 than a rounded value can tell.
	if least, _ := x.abs().ends(); least.Cmp(small(roundedBits).value) > 0 {
		return signedAs(x, parsed("1"))
	}
	return m.div(m.sinh(x), m.cosh(x))
}

func (m *machine) asinh(x number) number {
	return signedAs(x, m.ln(m.add(x.abs(), m.hypot(x, small(1)))))
}

func (m *machine) acosh(x number) number {
	if m.compare(x, small(1)) < 0 {
		panic(failf("acosh is defined only from 1 upward"))
	}
	return m.ln(m.add(x, m.sqrt(m.sub(m.mul(x, x), small(1)))))
}

func (m *machine) atanh(x number) number {
	if m.compare(x.abs(), small(1)) >= 0 {
		panic(failf("atanh is defined only between -1 and 1"))
	}
	return m.mul(m.ln(m.div(m.add(small(1), x), m.sub(small(1), x))), half())
}
