package calc

import (
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"nacre/internal/base/amount"
	"nacre/internal/base/hint"
	"nacre/internal/base/suggest"
)

// function is what a name stands for. One that takes no arguments is a constant.
type function struct {
	least, most int
	apply       func(m *machine, arguments []number) number
}

const unlimited = math.MaxInt

func constant(f func(*machine) number) function {
	return function{0, 0, func(m *machine, _ []number) number { return f(m) }}
}

func unary(f func(*machine, number) number) function {
	return function{1, 1, func(m *machine, a []number) number { return f(m, a[0]) }}
}

func binary(f func(*machine, number, number) number) function {
	return function{2, 2, func(m *machine, a []number) number { return f(m, a[0], a[1]) }}
}

// folding combines any number of arguments from left to right, starting from the identity if f has one.
func folding(f func(*machine, number, number) number, identity ...number) function {
	return function{1, unlimited, func(m *machine, a []number) number {
		a = slices.Concat(identity, a)
		result := a[0]
		for _, x := range a[1:] {
			result = f(m, result, x)
		}
		return result
	}}
}

var functions = sync.OnceValue(func() map[string]function {
	sum := folding((*machine).add, small(0))
	all := map[string]function{
		"pi":  constant(func(*machine) number { return pi() }),
		"tau": constant(func(m *machine) number { return m.mul(pi(), small(2)) }),
		"e":   constant(func(*machine) number { return euler() }),
		"phi": constant(func(m *machine) number { return m.mul(m.add(m.sqrt(small(5)), small(1)), half()) }),

		"abs":   unary(func(_ *machine, x number) number { return x.abs() }),
		"sign":  unary(func(m *machine, x number) number { return small(m.sign(x)) }),
		"floor": unary((*machine).floor),
		"ceil":  unary((*machine).ceil),
		"trunc": unary((*machine).trunc),
		"float": unary(func(_ *machine, x number) number { return x }),
		"round": {1, 2, func(m *machine, a []number) number { return m.round(a[0], append(a, small(0))[1]) }},
		"mod":   binary((*machine).mod),
		"min":   folding((*machine).min),
		"max":   folding((*machine).max),
		"sum":   sum,
		"prod":  folding((*machine).mul, small(1)),
		"mean": {1, unlimited, func(m *machine, a []number) number {
			return m.div(sum.apply(m, a), small(len(a)))
		}},

		"sqrt": unary((*machine).sqrt),
		"cbrt": unary((*machine).cbrt),
		"pow": {2, 3, func(m *machine, a []number) number {
			if len(a) == 3 {
				return m.powMod(a[0], a[1], a[2])
			}
			return m.pow(a[0], a[1])
		}},
		"exp": unary((*machine).exp),
		"ln":  unary((*machine).ln),
		"log": {1, 2, func(m *machine, a []number) number {
			if len(a) == 2 {
				return m.log(a[0], a[1])
			}
			m.remark("log is the natural logarithm")
			return m.ln(a[0])
		}},
		"log2":  unary(func(m *machine, x number) number { return m.log(x, small(2)) }),
		"log10": unary(func(m *machine, x number) number { return m.log(x, small(10)) }),

		"sin":     unary((*machine).sin),
		"cos":     unary((*machine).cos),
		"tan":     unary(func(m *machine, x number) number { return m.ratio("tan", m.sin(x), m.cos(x)) }),
		"cot":     unary(func(m *machine, x number) number { return m.ratio("cot", m.cos(x), m.sin(x)) }),
		"sec":     unary(func(m *machine, x number) number { return m.ratio("sec", small(1), m.cos(x)) }),
		"csc":     unary(func(m *machine, x number) number { return m.ratio("csc", small(1), m.sin(x)) }),
		"asin":    unary(func(m *machine, x number) number { return m.atan2(x, m.otherLeg(x)) }),
		"acos":    unary(func(m *machine, x number) number { return m.atan2(m.otherLeg(x), x) }),
		"atan":    unary(func(m *machine, x number) number { return m.atan2(x, small(1)) }),
		"atan2":   binary((*machine).atan2),
		"sinh":    unary((*machine).sinh),
		"cosh":    unary((*machine).cosh),
		"tanh":    unary((*machine).tanh),
		"asinh":   unary((*machine).asinh),
		"acosh":   unary((*machine).acosh),
		"atanh":   unary((*machine).atanh),
		"hypot":   {1, unlimited, func(m *machine, a []number) number { return m.hypot(a...) }},
		"degrees": unary((*machine).degrees),
		"radians": unary((*machine).radians),

		"factorial": unary((*machine).factorial),
		"gcd":       folding((*machine).gcd, small(0)),
		"lcm":       folding((*machine).lcm, small(1)),
		"comb": binary(func(m *machine, n, k number) number {
			return m.choose(m.natural(n, "comb"), m.natural(k, "comb"), false)
		}),
		"perm": {1, 2, func(m *machine, a []number) number {
			return m.choose(m.natural(a[0], "perm"), m.natural(a[len(a)-1], "perm"), true)
		}},
		"isqrt": unary(func(m *machine, x number) number {
			root, _ := m.root(m.natural(x, "isqrt"), 2)
			return whole(root)
		}),
	}
	for alias, name := range map[string]string{
		"π": "pi", "τ": "tau", "φ": "phi", "fabs": "abs", "ceiling": "ceil", "int": "trunc", "fsum": "sum",
		"avg": "mean", "average": "mean", "power": "pow", "fact": "factorial", "ncr": "comb", "npr": "perm",
		"binomial": "comb", "choose": "comb", "arcsin": "asin", "arccos": "acos", "arctan": "atan",
		"arctan2": "atan2", "arcsinh": "asinh", "arccosh": "acosh", "arctanh": "atanh",
	} {
		all[alias] = all[name]
	}
	return all
})

func lookUp(name string) function {
	f, ok := functions()[name]
	if !ok {
		names := slices.Sorted(maps.Keys(functions()))
		list := hint.Text("There are no variables or units, only " + strings.Join(names, " "))
		known := suggest.Vocabulary{Names: names, List: list}
		panic(failf("unknown function or constant %.40q: %s", name, known.Hint(name)))
	}
	return f
}

func (f function) call(m *machine, name string, arguments []number) number {
	switch count := len(arguments); {
	case count < f.least:
		panic(failf("%s needs at least %s", name, amount.Of(f.least, "argument")))
	case count > f.most:
		most := amount.Of(f.most, "argument")
		panic(failf("%s takes at most %s, and every comma inside a call separates arguments", name, most))
	}
	return f.apply(m, arguments)
}
