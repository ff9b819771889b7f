package calc

import (
	"math/big"
	"slices"
)

const (
	// maxFractionBits is how long both halves of a fraction may grow before it is rounded. Keeping it
	// in lowest terms takes quadratic time.
	maxFractionBits = 1 << 15
	// zeroBits is the number of binary places to which a value must be zero to be taken for zero.
	zeroBits = lastPrecision / 4
)

// number is a value known to lie from lo to hi. Neither is ever modified.
type number struct{ lo, hi *big.Rat }

func exactly(r *big.Rat) number { return number{r, r} }
func whole(n *big.Int) number   { return exactly(new(big.Rat).SetInt(n)) }
func small(n int) number        { return exactly(big.NewRat(int64(n), 1)) }
func half() number              { return exactly(big.NewRat(1, 2)) }

func (x number) exact() bool {
	return x.lo.Num().Cmp(x.hi.Num()) == 0 && x.lo.Denom().Cmp(x.hi.Denom()) == 0
}

func (x number) isInt() bool     { return x.exact() && x.lo.IsInt() }
func (x number) width() *big.Rat { return new(big.Rat).Sub(x.hi, x.lo) }
func (x number) neg() number     { return number{new(big.Rat).Neg(x.hi), new(big.Rat).Neg(x.lo)} }

// halves returns the lengths in bits of the shorter and the longer half of a fraction.
func halves(r *big.Rat) (shorter, longer int) {
	top, bottom := r.Num().BitLen(), r.Denom().BitLen()
	return min(top, bottom), max(top, bottom)
}

// magnitude is within one of log2 |r|, unless r is zero.
func magnitude(r *big.Rat) int { return r.Num().BitLen() - r.Denom().BitLen() }

// floats returns the ends of x, rounded outward to the working precision.
func (m *machine) floats(x number) (lo, hi *big.Float) {
	return new(big.Float).SetPrec(m.precision).SetMode(big.ToNegativeInf).SetRat(x.lo),
		new(big.Float).SetPrec(m.precision).SetMode(big.ToPositiveInf).SetRat(x.hi)
}

func between(lo, hi *big.Float) number {
	var x number
	x.lo, _ = lo.Rat(nil)
	x.hi, _ = hi.Rat(nil)
	return x
}

// fit holds x to the limits on size.
func (m *machine) fit(x number) number {
	for _, end := range []*big.Rat{x.lo, x.hi} {
		switch shorter, _ := halves(end); {
		case magnitude(end) >= maxBits:
			panic(tooLarge())
		case magnitude(end) < -maxBits:
			panic(tooSmall())
		case shorter > maxFractionBits:
			x = between(m.floats(x))
		}
	}
	return x
}

// combine is op(a, b), paid for.
func (m *machine) combine(op func(z, a, b *big.Rat) *big.Rat, a, b *big.Rat) *big.Rat {
	_, aBits := halves(a)
	_, bBits := halves(b)
	if a.IsInt() && b.IsInt() {
		m.spend(1, aBits, bBits)
	} else {
		m.spend(2, aBits+bBits, min(aBits+bBits, a.Denom().BitLen()+b.Denom().BitLen()))
	}
	return op(new(big.Rat), a, b)
}

func (m *machine) add(x, y number) number {
	lo := m.combine((*big.Rat).Add, x.lo, y.lo)
	if x.exact() && y.exact() {
		return m.fit(exactly(lo))
	}
	return m.fit(number{lo, m.combine((*big.Rat).Add, x.hi, y.hi)})
}

func (m *machine) sub(x, y number) number { return m.add(x, y.neg()) }

func (m *machine) mul(x, y number) number {
	product := func(a, b *big.Rat) *big.Rat { return m.combine((*big.Rat).Mul, a, b) }
	if x.exact() && y.exact() {
		return m.fit(exactly(product(x.lo, y.lo)))
	}
	corners := []*big.Rat{product(x.lo, y.lo), product(x.lo, y.hi), product(x.hi, y.lo), product(x.hi, y.hi)}
	slices.SortFunc(corners, (*big.Rat).Cmp)
	return m.fit(between(m.floats(number{corners[0], corners[3]})))
}

func (m *machine) div(x, y number) number {
	if m.sign(y) == 0 {
		panic(failf("division by zero"))
	}
	return m.mul(x, number{new(big.Rat).Inv(y.hi), new(big.Rat).Inv(y.lo)})
}

func (m *machine) floorDiv(x, y number) number { return m.floor(m.div(x, y)) }
func (m *machine) mod(x, y number) number      { return m.sub(x, m.mul(y, m.floorDiv(x, y))) }

// sign is the one place where an interval is asked for a decision that it may be unable to give.
func (m *machine) sign(x number) int {
	if x.lo.Sign() == x.hi.Sign() {
		return x.lo.Sign()
	}
	if m.precision < lastPrecision || magnitude(x.width()) > -zeroBits {
		panic(failure{errImprecise})
	}
	m.assumed = true
	return 0
}

func (m *machine) compare(x, y number) int { return m.sign(m.sub(x, y)) }

func (m *machine) abs(x number) number { return m.mul(x, small(m.sign(x))) }

func (m *machine) floor(x number) number {
	below := whole(new(big.Int).Div(x.hi.Num(), x.hi.Denom()))
	m.compare(x, below) // gives up unless all of x has this floor, or x can be taken for it
	return below
}

func (m *machine) ceil(x number) number { return m.floor(x.neg()).neg() }

func (m *machine) trunc(x number) number { return m.mul(m.floor(m.abs(x)), small(m.sign(x))) }

// round keeps so many decimal places. A half goes to the even neighbour.
func (m *machine) round(x, places number) number {
	n := m.integer(places, "the second argument of round")
	if n.CmpAbs(big.NewInt(maxDigits)) >= 0 {
		panic(failf("the number of places to round to is too large: it must be below %d", maxDigits))
	}
	scale := m.pow(small(10), whole(n))
	raised := m.add(m.mul(x, scale), half())
	nearest := m.floor(raised)
	if nearest.lo.Num().Bit(0) == 1 && m.compare(raised, nearest) == 0 {
		m.remark("a half rounds to the even neighbour")
		nearest = m.sub(nearest, small(1))
	}
	return m.div(nearest, scale)
}

// asInteger returns x, which must not be modified, if it is whole.
func (m *machine) asInteger(x number) (*big.Int, bool) {
	below := m.floor(x)
	return below.lo.Num(), m.compare(x, below) == 0
}

// integer is asInteger for a value that has to be whole. What names it in the error.
func (m *machine) integer(x number, what string) *big.Int {
	n, ok := m.asInteger(x)
	if !ok {
		panic(failf("%s must be an integer", what))
	}
	return n
}
