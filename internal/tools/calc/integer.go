package calc

import "math/big"

func (m *machine) bitwise(operator string, x, y number) number {
	a, aWhole := m.asInteger(x)
	b, bWhole := m.asInteger(y)
	switch {
	case aWhole && bWhole:
	case operator == "^":
		panic(failf("^ is XOR and needs integers; for a power, write **"))
	default:
		panic(failf("%s needs integers", operator))
	}
	z := new(big.Int)
	switch operator {
	case "&":
		return whole(z.And(a, b))
	case "|":
		return whole(z.Or(a, b))
	case "^":
		m.remark("^ is XOR; for a power, write **")
		return whole(z.Xor(a, b))
	}
	if b.Sign() < 0 {
		panic(failf("a shift count cannot be negative"))
	}
	count := uint(atMost(b, maxBits+1))
	if operator == ">>" {
		return whole(z.Rsh(a, count))
	}
	return fit(whole(z.Lsh(a, count)))
}

// atMost is min(|n|, limit).
func atMost(n *big.Int, limit int64) int64 {
	if n.CmpAbs(big.NewInt(limit)) > 0 {
		return limit
	}
	return max(n.Int64(), -n.Int64())
}

func (m *machine) natural(x number, function string) *big.Int {
	n, ok := m.asInteger(x)
	if !ok || n.Sign() < 0 {
		panic(failf("%s is defined only for non-negative integers", function))
	}
	return n
}

func (m *machine) factorial(x number) number {
	n := m.natural(x, "factorial")
	return m.choose(n, n, true)
}

// choose counts the ways to take k things from n.
func (m *machine) choose(n, k *big.Int, ordered bool) number {
	rest := new(big.Int).Sub(n, k)
	if rest.Sign() < 0 {
		return small(0)
	}
	if !ordered && rest.Cmp(k) < 0 {
		k = rest
	}
	// There are at least (n/e)**k ordered ways, and (n/k)**k unordered ones.
	steps := atMost(k, maxBits+1)
	leastBits := n.BitLen() - 3
	if !ordered {
		leastBits = max(1, n.BitLen()-k.BitLen()-1)
	}
	if steps*int64(leastBits) > maxBits {
		panic(tooLarge())
	}
	ways, factor := big.NewInt(1), new(big.Int)
	for i := range steps {
		m.spend(1, ways.BitLen(), n.BitLen())
		ways.Mul(ways, factor.Sub(n, big.NewInt(i)))
		if !ordered {
			ways.Quo(ways, big.NewInt(i+1))
		}
		if ways.BitLen() > maxBits {
			panic(tooLarge())
		}
	}
	return whole(ways)
}

func (m *machine) gcd(x, y number) number {
	const what = "each argument of gcd and lcm"
	a, b := m.integer(x, what), m.integer(y, what)
	m.spend(4, a.BitLen(), b.BitLen())
	return whole(new(big.Int).GCD(nil, nil, a, b))
}

func (m *machine) lcm(x, y number) number {
	common := m.gcd(x, y)
	if m.sign(common) == 0 {
		return common
	}
	return m.mul(m.div(x, common), y).abs()
}

// powMod is x**y % z without the large power. A negative y asks for the modular inverse.
func (m *machine) powMod(x, y, z number) number {
	const what = "each argument of a modular pow"
	base := m.integer(x, what)
	exponent := m.integer(y, what)
	modulus := m.integer(z, what)
	base = m.mod(whole(base), whole(modulus).abs()).value.Num()
	m.spend(2*exponent.BitLen()+8, modulus.BitLen(), modulus.BitLen())
	power := new(big.Int).Exp(base, exponent, new(big.Int).Abs(modulus))
	if power == nil {
		panic(failf("the base has no inverse for that modulus"))
	}
	return m.mod(whole(power), whole(modulus))
}

// root returns the degree-th root of n >= 0, rounded down, and whether nothing was lost.
// It is Newton's method, which falls steadily from a first guess that is too high.
func (m *machine) root(n *big.Int, degree int64) (*big.Int, bool) {
	if n.Sign() == 0 || degree == 1 {
		return n, true
	}
	guess := new(big.Int).Lsh(big.NewInt(1), uint(int64(n.BitLen())/degree+1))
	less := big.NewInt(degree - 1)
	for {
		m.spend(1, n.BitLen(), n.BitLen()/4)
		power := new(big.Int).Exp(guess, less, nil)
		next := new(big.Int).Quo(n, power)
		next.Add(next, new(big.Int).Mul(guess, less)).Quo(next, big.NewInt(degree))
		if next.Cmp(guess) >= 0 {
			return guess, power.Mul(power, guess).Cmp(n) == 0
		}
		guess = next
	}
}
