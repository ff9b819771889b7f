package calc

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

// results are pairs of an expression and its whole result, with ~ for "(approximate)".
const results = `
6*7 → 42
0.1+0.2 → 0.3
2**100 → 1267650600228229401496703205376
1/3 → 0.333333333333333 (approximate; exactly 1/3)
-2/3 → -0.666666666666667 (approximate; exactly -2/3)
1/3*3 → 1
1.05**10 → 1.62889462677744140625
1e-7 → 0.0000001
1.5e-300 → 1.5e-300
1e21 + .5 → 1000000000000000000000.5
1 - 1/(3*10**70) → 1 ~
2**100000 → 9.99002093014385e+30102 (approximate; the integer has 30,103 digits)
-2**2 → -4
2**-1 → 0.5
2**3**2 → 512
(-2)**3 → -8
(-1)**(10**50+1) → -1
0**0 → 1
5^3 → 6 (^ is XOR; for a power, write **)
1 | 6 & 3 << 1 + 0 → 7
~5 → -6
-1 >> 10**12 → -1
0 << 10**12 → 0
-7//2 → -4
7%-3 → -2
-7 % 3 → 2
5.5 % 2 → 1.5
17 mod 5 → 2
0xFF + 0o17 + 0b11 + 1_000 + 0x1e+1 → 1304
3 × 4 ÷ 2 − 1 = → 5
3x4 X 2 → 24
Math.SQRT(16) + √9 + ∛-8 → 5
3² + 10⁻² → 9.01
1,234,567.5 * 2 → 2469135
(1,000 + 1) → 1001
max(1,234) → 234
max(pow(2,100), 5) - 2**100 → 0
sum([1, 2, 3]) + mean(1, 3) + min(4, -1) → 7
15% of 80 → 12
2/3 of 90 → 60
200 + 200*15% → 230
1000*(1+5%)**2 → 1102.5
2(3+4)(2) → 28
[2+3]*4 → 20
2π → 6.28318530717959 ~
-3! + 2**3! → 58
factorial(25) → 15511210043330985984000000
comb(52, 5) + perm(5, 2) + comb(2, 3) → 2598980
comb(10**20, 10**20-1) → 100000000000000000000
gcd(12, -18) + lcm(4, 6) + lcm(0, 0) + isqrt(99) → 27
pow(2, 10**30, 1000000007) → 312267046
pow(3, -1, 7) + pow(2, 3, -5) → 3
round(2.5) → 2 (a half rounds to the even neighbour)
round(2.675, 2) + round(1250.1, -2) → 1302.68
round(pi, 20) → 3.14159265358979323846
floor(-2.5) + ceil(2.1) + trunc(-2.7) + abs(-4) → 2
sqrt(10**400) / 10**200 + sqrt(2.25) + 27**(2/3) → 11.5
sqrt(2) → 1.4142135623731 ~
sqrt(2)**2 → 2 ~
floor(sqrt(2)**2) → 2 (approximate; values that agree to 60 places were taken for equal)
sqrt(2e1000) → 1.4142135623731e+500 ~
(1+1/10**9)**10**9 → 2.7182818270999 ~
exp(-1000) → 5.07595889754946e-435 ~
exp(1e-30) - 1 → 1e-30 ~
1e50 + pi - 1e50 → 3.14159265358979 ~
sin(1) - 0.84147 → 0.0000009848079 ~
1 - cos(1e-9) → 0 (approximate; to 13 decimal places)
max(sin(30°), 0.5) + min(pi, 3) → 3.5 ~
log(1000, 10) + log2(1/8) + log10(1e400) → 400
log(100) → 4.60517018598809 (approximate; log is the natural logarithm)
ln(e) → 1 ~
phi → 1.61803398874989 ~
sin(pi) → 0 (approximate; to 74 decimal places)
sin(0) + cos(0) + exp(0) + ln(1) → 2
sin(30°) + cos(60 degrees) + tan(radians(45)) → 2 ~
sin(1e22) → -0.85220084976719 ~
sin(1e-2000) → 1e-2000 ~
degrees(asin(sin(pi/2)) + acos(-1) + atan2(-1, -1)) → 135 ~
hypot(3, 4) → 5
asinh(sinh(-2)) + acosh(cosh(3)) + atanh(tanh(0.5)) → 1.5 ~
tanh(-1e9) → -1 ~`

// refusals are pairs of an expression and a part of its error.
const refusals = `
= → empty
1/0 → division by zero
1 % 0 → division by zero
0**-1 → division by zero
1/sin(pi) → division by zero
pow(2, 3, 0) → division by zero
pow(2, -1, 4) → no inverse
tan(pi/2) → undefined
sqrt(-1) → negative
(-8)**(1/3) → cbrt
ln(0) → positive
log(2, 1) → base 1
asin(2) → -1 to 1
acosh(0) → from 1
atanh(1) → between
2.5! → non-negative integers
2.5^2 → write **
1.5 & 1 → integers
1 << -1 → negative
9**9**9 → too large
10**10**10 → too large
10**100000 * 10 → too large
factorial(10**9) → too large
factorial(26000) → too large
comb(10**9, 10**8) → too large
1<<10**12 → too large
1e999999999 → too large
exp(1e9) → too large
round(1, 10**9) → too large
1e-999999999 → too close to zero
pow(3, 10**9999, 10**9999+1) → too much work
sin(1e5000) → accurately
1e500 + pi - 1e500 → accurately
floor(cos(1e-9)) → accurately
(1 - cos(1e-9)) * 1e18 → accurately
floor(pi*1e5000) → accurately
1,5 → comma
1,2345 → comma
1.234,567 → comma
sum((100,200)) → comma
sqrt(1,234) → separates arguments
max(1,000) → leading zero
sum(1,200, 3,400) → ambiguous
[100,200] → a list
asin(1) degrees → degrees(...)
010 → leading zero
200 + 10% → ambiguous
50% - 10 → ambiguous
50%-10% → ambiguous
6/2(1+2) → ambiguous
e**2pi → ambiguous
5!! → ambiguous
2x + 3 → "x"
1 000 → an operator
2 3 → an operator
1.2.3 → not a valid number
0b12 → not a valid number
1e → not a valid number
(1+2 → ")"
2 + → ends
5 % → ends
1 == 1 → syntax
sqrt 4 → sqrt(...)
max() → at least 1 argument
sqr(4) → sqrt
__import__('os').system('id') → unknown function`

func pairs(table string, visit func(expression, expected string)) {
	for line := range strings.SplitSeq(strings.TrimSpace(table), "\n") {
		expression, expected, _ := strings.Cut(line, " → ")
		visit(expression, expected)
	}
}

func TestResults(t *testing.T) {
	pairs(results, func(expression, expected string) {
		t.Run(expression, func(t *testing.T) {
			got, err := Evaluate(t.Context(), expression)
			want.NoError(t, err)
			want.Equal(t, got, strings.Replace(expected, "~", "(approximate)", 1))
		})
	})
}

func TestRefusals(t *testing.T) {
	pairs(refusals, func(expression, expected string) {
		t.Run(expression, func(t *testing.T) {
			_, err := Evaluate(t.Context(), expression)
			want.Error(t, err, expected)
		})
	})
}

// Each identity is zero, so a digit in its result means that an error outgrew its bound.
func TestErrorsStayWithinTheirBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, identity := range []string{
		"exp(ln(X)) - X",
		"ln(exp(X)) - X",
		"tan(atan(X)) - X",
		"sin(X)**2 + cos(X)**2 - 1",
		"sin(3*X) - 3*sin(X) + 4*sin(X)**3",
		"X**1.7 * X**0.3 - X*X",
		"1/sqrt(cbrt(X))**6 - 1/X",
	} {
		for range 100 {
			expression := strings.ReplaceAll(identity, "X", fmt.Sprintf("%.9f", 0.01+20*random.Float64()))
			if got, err := Evaluate(t.Context(), expression); !strings.HasPrefix(got, "0 (approximate") {
				t.Errorf("%s gave %q, %v", expression, got, err)
			}
		}
	}
}

func TestLongExpressionsAreBounded(t *testing.T) {
	for _, test := range want.Each(t, []struct {
		part     string
		count    int
		expected string
	}{
		{"1+", maxLength, "too long"},
		{"(", 1000, "nested too deeply"},
		{"-", 1000, "nested too deeply"},
		{"1**", 1000, "nested too deeply"},
		{"9**9999*", 1000, "too large"},
		{"7**99999/3**99999*0+", 400, "too much work"},
	}) {
		_, err := Evaluate(t.Context(), strings.Repeat(test.part, test.count)+"1")
		want.Error(t, err, test.expected)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Evaluate(ctx, "1+1")
	want.Equal(t, errors.Is(err, context.Canceled), true)
}

// FuzzEvaluate checks that a result begins with a number.
func FuzzEvaluate(f *testing.F) {
	var seeds []string
	pairs(results+refusals, func(expression, _ string) { seeds = append(seeds, expression) })
	mutate.Fuzz(f, seeds, 1000, func(t *testing.T, expression string, _ *rand.Rand) {
		result, err := Evaluate(t.Context(), expression)
		if err != nil {
			return
		}
		value, _, _ := strings.Cut(result, " ")
		if _, ok := new(big.Rat).SetString(value); !ok {
			t.Fatalf("%q gave %q", expression, result)
		}
	})
}
