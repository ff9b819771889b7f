package calc

import "math/big"

const (
	// maxFractionBits is how long both halves of a fraction may grow before it is rounded. Keeping it
	// in lowest terms takes quadratic time.
	maxFractionBits = 1 << 15
	// roundedBits is the length of a value that is not exact. It is well over a float64's, so that
	// arithmetic adds next to nothing to the error of a function.
	roundedBits = 256
	// negligibleBits is the number of binary places to which two values must agree to be taken for equal.
	negligibleBits = 200
)

// number is a value and the most by which it may be wrong. Neither is ever modified.
type number struct {
	value *big.Rat
	slack *big.Float
}

func exactly(r *big.Rat) number { return number{r, new(big.Float)} }
func whole(n *big.Int) number   { return exactly(new(big.Rat).SetInt(n)) }
func small(n int) number        { return exactly(big.NewRat(int64(n), 1)) }
func half() number              { return exactly(big.NewRat(1, 2)) }

// within returns f as a number of which so many leading bits are right.
func within(f *big.Float, bits int) number {
	value, _ := f.Rat(nil)
	return number{value, new(big.Float).SetMantExp(size(value), -bits)}
}

func (x number) exact() bool     { return x.slack.Sign() == 0 }
func (x number) isInt() bool     { return x.exact() && x.value.IsInt() }
func (x number) mayBeZero() bool { return !x.exact() && size(x.value).Cmp(x.slack) <= 0 }
func (x number) neg() number     { return number{new(big.Rat).Neg(x.value), x.slack} }
func (x number) abs() number     { return number{new(big.Rat).Abs(x.value), x.slack} }

func (x number) float() *big.Float { return new(big.Float).SetPrec(roundedBits).SetRat(x.value) }

// widened returns x with more slack.
func (x number) widened(more ...*big.Float) number {
	for _, slack := range more {
		x.slack = upward().Add(x.slack, slack)
	}
	return x
}

// ends returns the least and the greatest that x may be.
func (x number) ends() (low, high *big.Rat) {
	slack, _ := x.slack.Rat(nil)
	return new(big.Rat).Sub(x.value, slack), new(big.Rat).Add(x.value, slack)
}

// nearest returns the integer that is closest to x's value.
func (x number) nearest() number {
	raised := new(big.Int).Add(x.value.Num(), new(big.Int).Rsh(x.value.Denom(), 1))
	return whole(raised.Div(raised, x.value.Denom()))
}

// Slack is worked out in short floats that round upward.
func upward() *big.Float               { return new(big.Float).SetPrec(64).SetMode(big.AwayFromZero) }
func size(r *big.Rat) *big.Float       { return upward().Abs(upward().SetRat(r)) }
func times(a, b *big.Float) *big.Float { return upward().Mul(a, b) }

// magnitude is within one of log2 |r|, unless r is zero.
func magnitude(r *big.Rat) int { return r.Num().BitLen() - r.Denom().BitLen() }

func longerHalf(r *big.Rat) int { return max(r.Num().BitLen(), r.Denom().BitLen()) }

// fit holds x to the limits on size.
func fit(x number) number {
	switch {
	case magnitude(x.value) >= maxBits:
		panic(tooLarge())
	case magnitude(x.value) < -maxBits, x.slack.MantExp(nil) < -2*maxBits:
		panic(tooSmall())
	case x.slack.MantExp(nil) > maxBits:
		panic(imprecise())
	case x.exact() && min(x.value.Num().BitLen(), x.value.Denom().BitLen()) <= maxFractionBits:
		return x
	}
	return within(x.float(), roundedBits).widened(x.slack)
}

// combine is op(a, b), paid for.
func (m *machine) combine(op func(z, a, b *big.Rat) *big.Rat, a, b *big.Rat) number {
	if a.IsInt() && b.IsInt() {
		m.spend(1, longerHalf(a), longerHalf(b))
	} else {
		bits := longerHalf(a) + longerHalf(b)
		m.spend(2, bits, min(bits, a.Denom().BitLen()+b.Denom().BitLen()))
	}
	return exactly(op(new(big.Rat), a, b))
}

func (m *machine) add(x, y number) number {
	return fit(m.combine((*big.Rat).Add, x.value, y.value).widened(x.slack, y.slack))
}

func (m *machine) sub(x, y number) number { return m.add(x, y.neg()) }

func (m *machine) mul(x, y number) number {
	z := m.combine((*big.Rat).Mul, x.value, y.value)
	if x.exact() && y.exact() {
		return fit(z)
	}
	return fit(z.widened(times(size(x.value), y.slack), times(size(y.value), x.slack), times(x.slack, y.slack)))
}

func (m *machine) div(x, y number) number {
	if m.sign(y) == 0 {
		panic(failf("division by zero"))
	}
	inverse := exactly(new(big.Rat).Inv(y.value))
	if !y.exact() {
		least, _ := y.abs().ends()
		inverse.slack = times(y.slack, times(size(inverse.value), size(least.Inv(least))))
	}
	return m.mul(x, inverse)
}

func (m *machine) floorDiv(x, y number) number { return m.floor(m.div(x, y)) }
func (m *machine) mod(x, y number) number      { return m.sub(x, m.mul(y, m.floorDiv(x, y))) }

// sign is the one place that decides something about a value which may be wrong. It gives up if the
// slack leaves the answer open, unless that is as slight as in sqrt(2)**2 - 2.
func (m *machine) sign(x number) int {
	if !x.mayBeZero() {
		return x.value.Sign()
	}
	if x.slack.MantExp(nil) > -negligibleBits {
		panic(imprecise())
	}
	m.assumed = true
	return 0
}

func (m *machine) compare(x, y number) int { return m.sign(m.sub(x, y)) }

func (m *machine) max(x, y number) number {
	gap := m.sub(x, y)
	if gap.value.Sign() < 0 {
		x = y
	}
	if gap.mayBeZero() {
		return x.widened(gap.slack)
	}
	return x
}

func (m *machine) min(x, y number) number { return m.max(x.neg(), y.neg()).neg() }

func (m *machine) floor(x number) number {
	n := x.nearest()
	if m.compare(x, n) < 0 {
		return m.sub(n, small(1))
	}
	return n
}

func (m *machine) ceil(x number) number  { return m.floor(x.neg()).neg() }
func (m *machine) trunc(x number) number { return signedAs(x, m.floor(x.abs())) }

// signedAs returns f(x) for an odd function f, given f(|x|).
func signedAs(x, result number) number {
	if x.value.Sign() < 0 {
		return result.neg()
	}
	return result
}

// round keeps so many decimal places. A half goes to the even neighbour.
func (m *machine) round(x, places number) number {
	n := m.integer(places, "the second argument of round")
	if n.CmpAbs(big.NewInt(maxDigits)) >= 0 {
		panic(failf("the number of places to round to is too large: it must be below %d", maxDigits))
	}
	scale := m.pow(small(10), whole(n))
	raised := m.add(m.mul(x, scale), half())
	nearest := m.floor(raised)
	if nearest.value.Num().Bit(0) == 1 && m.compare(raised, nearest) == 0 {
		m.remark("a half rounds to the even neighbour")
		nearest = m.sub(nearest, small(1))
	}
	return m.div(nearest, scale)
}

// asInteger returns x, which must not be modified, if it is whole.
func (m *machine) asInteger(x number) (*big.Int, bool) {
	n := x.nearest()
	return n.value.Num(), m.compare(x, n) == 0
}

// integer is asInteger for a value that has to be whole. What names the value in the error.
func (m *machine) integer(x number, what string) *big.Int {
	n, ok := m.asInteger(x)
	if !ok {
		panic(failf("%s must be an integer", what))
	}
	return n
}
