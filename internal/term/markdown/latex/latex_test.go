package latex

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func TestInline(t *testing.T) {
	for _, c := range want.Each(t, [][2]string{
		{`E=mc^2`, "E = mc²"},
		{`\alpha_1+\beta^{n-1} \le \Omega`, "α₁ + βⁿ⁻¹ ≤ Ω"},
		{`x = \frac{-b \pm \sqrt{b^2-4ac}}{2a}`, "x = (-b ± √(b² - 4ac))/(2a)"},
		{`\frac{1}{2}mv^2`, "(1/2)mv²"},
		{`\frac12 + \frac{dy}{dx}`, "1/2 + dy/dx"},
		{`\frac{\frac{a}{b}}{c}`, "(a/b)/c"},
		{`\frac{a}{\frac{b}{c}}`, "a/(b/c)"},
		{`1/\frac{b}{c}`, "1/(b/c)"},
		{`\frac{a}{b}^2`, "(a/b)²"},
		{`\frac{\sin x}{x}`, "(sin x)/x"},
		{`\frac{n(n+1)}{2}`, "n(n + 1)/2"},
		{`\frac{1}{(a+b)(c+d)}`, "1/((a + b)(c + d))"},
		{`\frac{1}{(1+r)^n}`, "1/(1 + r)ⁿ"},
		{`\frac{1,000}{0.74} \approx 1{,}351`, "1,000/0.74 ≈ 1,351"},
		{`\sqrt{2}x + \sqrt[3]{8} + \sqrt[n]{ab}`, "√2 x + ∛8 + ⁿ√(ab)"},
		{`\sum_{i=1}^{n} i^2`, "∑ᵢ₌₁ⁿ i²"},
		{`\int_0^\infty e^{-x^2}\,dx`, "∫₀^∞ e^(-x²) dx"},
		{`\lim_{x \to 0} f(x)`, "lim_(x→0) f(x)"},
		{`x^12`, "x¹2"},
		{`x^q y`, "x^q y"},
		{`90^\circ`, "90°"},
		{`2\sin\theta + \log_2(n)`, "2 sin θ + log₂(n)"},
		{`\left( \frac{a}{b} \right)^T`, "(a/b)ᵀ"},
		{`\forall x \in \mathbb{R}, \lfloor x \rfloor \not= \hat{y}`, "∀x ∈ ℝ, ⌊x⌋ ≠ y\u0302"},
		{`5 \text{ kg of } \text{50\% $x^2$}`, "5 kg of 50% x²"},
		{`P(A \mid B) = \binom{n}{k}`, "P(A | B) = C(n, k)"},
		{`a \equiv -1 \pmod{7}`, "a ≡ -1 (mod 7)"},
		{`\frac{\text{TP}}{\text{TP+FP}}`, "TP/(TP+FP)"},
		{`\frac{V}{dh} + \frac{\partial^2 f}{\partial x^2}`, "V/(dh) + ∂²f/∂x²"},
		{`\frac{1}{2}\,mv^2`, "(1/2) mv²"},
		{`a\sqrt[n]{b} + \sqrt{x}^2 + \sqrt{n!} + \sqrt{n}!`, "a ⁿ√b + (√x)² + √(n!) + (√n)!"},
		{`\overline{x^2} - \overline{x}^2`, "x\u0305²\u0305 - x\u0305²"},
		{`\overline{AB} \ne \overline{A}\overline{B}`, "A\u0305B\u0305 ≠ A\u0305 B\u0305"},
		{`{x^2}^3 + 5\frac{1}{2} + \pi_{ref} x + 2^{8.5}`, "(x²)³ + 5 1/2 + π_ref x + 2^8.5"},
		{`\{1, 2\}`, "{1, 2}"},
		{`\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}`, "[1, 2; 3, 4]"},
	}) {
		got, ok := Inline(c[0])
		want.Equal(t, got, c[1])
		want.Equal(t, ok, true)
	}
}

func TestDisplay(t *testing.T) {
	for _, c := range want.Each(t, [][]string{
		{`A = \begin{pmatrix} 1 & -20 \\ x^2 & 4 \\ 0 & 1 \\ \end{pmatrix}^T`, "    ⎛  1  -20 ⎞ᵀ", "A = ⎜ x²    4 ⎟", "    ⎝  0    1 ⎠"},
		{`|x| = \begin{cases} x & x \ge 0 \\ -x & \text{otherwise} \end{cases}`, "|x| = ⎧ x   x ≥ 0", "      ⎩ -x  otherwise"},
		{`\begin{aligned} f(x) &= 1 \\[2pt] &= 2 \end{aligned}`, "f(x) = 1", "     = 2"},
		{`\left[\begin{array}{c|c} a & b \\ c & d \end{array}\right]`, "⎡ a │ b ⎤", "⎣ c │ d ⎦"},
	}) {
		got, ok := Display(c[0])
		want.Equal(t, got, c[1:])
		want.Equal(t, ok, true)
	}
}

func TestWhatCannotBeConvertedIsRefusedWhole(t *testing.T) {
	for _, source := range []string{
		``, `\begin`, `\unheardof{x} + 1`, `\frac{1}`, `{x`, `x}`, `x^`, `\left( x`, `\begin{tikzcd} a \end{tikzcd}`,
		`\begin{matrix} a \end{cases}`, `a \over b`, `\text{\unheardof}`, strings.Repeat("{", 100_000),
	} {
		if got, ok := Inline(source); ok {
			t.Errorf("%.40q became %q", source, got)
		}
	}
}

func TestAlphabetsArePaired(t *testing.T) {
	for _, a := range want.Each(t, []alphabet{superscripts, subscripts, negations, doubleStruck, calligraphic, fraktur}) {
		want.Equal(t, utf8.RuneCountInString(a.to), utf8.RuneCountInString(a.from))
	}
}

func FuzzConvert(f *testing.F) {
	seeds := []string{
		`\left\{\begin{matrix}a^{\frac1b}&\text{$x$}\\\sqrt[3]c\end{matrix}\right.`, `\sum_{i=1}^n \binom{n}{i} \hat{x}_i' \not= \mathbb{R}\,\operatorname{f}(x)`,
		`\begin{aligned} f(x) &= \int_0^\infty e^{-x} \\[2pt] &= \boxed{2} \end{aligned}`, `\left[\begin{array}{c|c} a & b \\ \hline c & d \end{array}\right]`,
		`\lim_{x \to 0} \overline{ab} \pmod{n} \underbrace{a+b}_{c} \tag{1} \color{red}{x} \begin{cases} 1 & x \end{cases}`,
	}
	mutate.Fuzz(f, seeds, 2000, func(t *testing.T, source string, _ *rand.Rand) {
		lines, _ := Display(source)
		inline, _ := Inline(source)
		for _, line := range append(lines, inline) {
			if strings.Contains(line, "\n") || (utf8.ValidString(source) && !utf8.ValidString(line)) {
				t.Errorf("%q is not one line of text", line)
			}
		}
	})
}
