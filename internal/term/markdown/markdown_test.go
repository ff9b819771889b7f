package markdown

import (
	"strings"
	"testing"

	"nacre/internal/term"
	"nacre/internal/testkit/want"
)

func render(source string, options Options, width int) []term.Span {
	r := New(options)
	r.pending = source
	return r.Close(width)
}

func plain(spans []term.Span) string {
	var text strings.Builder
	for _, span := range spans {
		text.WriteString(span.String())
	}
	return text.String()
}

func drawn(source string, width int) string { return plain(render(source, Options{}, width)) }

// marked shows each styled span as name(text).
func marked(source string) string {
	names := map[term.Style]string{
		term.Bold: "b", term.Italic: "i", term.Bold.With(term.Italic): "bi", term.Struck: "s", term.Accent: "code",
		term.Underline: "u", term.Dim: "dim", term.Model: "h", term.Keyword: "kw", term.Quoted: "str", term.Comment: "rem",
		term.Name: "name", term.Bold.With(term.Accent): "bcode",
	}
	var text strings.Builder
	for _, span := range render(source, Options{}, 200) {
		if name, styled := names[span.Style()]; styled {
			text.WriteString(name + "(" + span.String() + ")")
		} else {
			text.WriteString(span.String())
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func TestAlertsAndFencedFormulas(t *testing.T) {
	for source, wanted := range want.Cases(t, map[string]string{
		"> [!WARNING]\n> Mind.":             "│ WARNING\n│ Mind.\n",
		"[!NOTE]":                           "[!NOTE]\n",
		"```math\nx^2\n```\nso":             "  x²\nso\n",
		"> ```math\n> \\alpha\n> ```\n> so": "│   α\n│ so\n",
		"```math\n\\nosuch\n```":            "── math ────\n\\nosuch\n────────────\n",
		"```math\nx^2":                      "── math ────\nx^2\n────────────\n",
	}) {
		want.Equal(t, drawn(source, 12), wanted)
		r := New(Options{})
		var spans []term.Span
		for _, c := range source {
			settled, _ := r.Write(string(c), 12)
			spans = append(spans, settled...)
		}
		want.Equal(t, plain(append(spans, r.Close(12)...)), wanted)
	}
}

var inlineCases = [][2]string{
	{"a **b** *c* _d_ __E__ ~~f~~ ***g***", "a b(b) i(c) i(d) b(E) s(f) bi(g)"},
	{"**a *b* `c`** d", "b(a )bi(b)b( )bcode(c) d"},
	{"*a **b***", "i(a )bi(b)"},
	{"**注意：**这是*重点*。", "b(注意：)这是i(重点)。"},
	{"`` a`b `` and `*c*`", "code(a`b) and code(*c*)"},
	{"## Title ##", "h(Title)"},
	{"[the *docs*](https://a.example/x_(y)) ![alt](b.png)", "u(the )docs dim((https://a.example/x_(y))) u(alt) dim((b.png))"},
	{"[the docs][go], [Rust][2] and [the book][]", "u(the docs) dim([go]), u(Rust) dim([2]) and u(the book)"},
	{"<https://a.example> [https://b.example](https://b.example)", "u(https://a.example) u(https://b.example)"},
	{"**https://a.example/_x_/*y**.", "b(https://a.example/_x_/*y)."},
	{`\*a\* 1\. &amp; &lt;b&gt; \[1\]`, "*a* 1. & <b> [1]"},
	{`$x^2$, $ \alpha $, \( a_1 \), $n$th, $2$`, "x², α, a₁, nth, 2"},
	{`so $$\frac{a}{b}$$ and \[ x^2 \].`, "so a/b and x²."},
	{"costs $5, or $x_1$ each", "costs $5, or x₁ each"},
	{"H$_2$O, 5$\\times$ and 面积$S$", "H₂O, 5× and 面积S"},
	{"**$30**/**$40**, or **$5**-**$10**, $ 5x + 3 $", "b($30)/b($40), or b($5)-b($10), 5x + 3"},
	{"使用**.NET**框架 (**.env**)", "使用b(.NET)框架 (b(.env))"},
	{`\(P\|Q\), km/\(h^2\), \(dy\)/\(dx\), $$ f(x) $$, $ (a+b) = c $, O$(n^2)$, 2$n$`, "P‖Q, km/h², dy/dx, f(x), (a + b) = c, O(n²), 2n"},
	{"**$a*b$**", "b(a * b)"},
}

func TestInlineMarkup(t *testing.T) {
	for _, c := range want.Each(t, inlineCases) {
		want.Equal(t, marked(c[0]), c[1])
	}
}

var notMarkup = []string{
	"$5 and $10", "$5-$10, $5/$10 or US$3 and 5 $ or 6 $", "$HOME and $PATH", "$HOME/$USER, $dir/$file, $a$b, ${a}${b}, $(a)$(b)",
	"from $1,200 to $1,500.", "echo $$ prints the id, as $$ always does", "$$$ is dear", `$\unheardof{x}_1$ and \(\unheardof\)`,
	"2*3*4, 2 * 3 * 4, 2**10 and 2**20", "*.go and *.md, src/**/*.go and lib/**/*.js", "snake_case_name and __init__.py", "f(*args, **kwargs)",
	"~/a and ~/b, ~5 to ~7", "a lone ` backtick", "m[i](x) and [1] and [a] (b)", "Vec<String> and <file>",
	"[1][2] [a-z][0-9] [INFO][main] m[row][0] m[0][i + 1][2] [two words][", "[1]: https://a.example",
	"a && b &notify; AT&T", `C:\Users\me\.config \d\.\d`,
	"$HOME$suffix, $base.$suffix, $this->$that", "'^foo$' and '^bar$'", "costs 5$, not 6$.", "kill $$; echo $$", "write $$x and $$y", `sed 's/\(foo\)/\1/'`,
	`C:\Users\_me\*.txt and \\server\_share_`, "__getattr__", "$_GET[$key] $_POST['a'].$b $_.Name+$x", "/tmp/foo.$$ and /tmp/bar.$$ are used", "from $$ - $$$, or $$ (fair), $$$ (dear)",
	"5 $ + 6 $ = 11 $", `use \(.*\) or \(foo\|bar\)`,
	"https://a.example/_a_/__b__?c=*d*e", "#hashtag", "a | b", ">>> print(1)",
}

func TestWhatOnlyLooksLikeMarkupIsLeftAlone(t *testing.T) {
	for _, source := range want.Each(t, notMarkup) {
		want.Equal(t, marked(source), source)
	}
}

func TestEmphasisLongerThanTheLookahead(t *testing.T) {
	long := strings.TrimSpace(strings.Repeat("word ", 60))
	want.Lacks(t, drawn("so **"+long+"** ends\n*"+long+"*", 80), "*")
	want.Contains(t, drawn("pass *args "+long, 80), "*args")
}

var blockCases = []struct {
	width        int
	source, want string
}{
	{20, "\n\none two three four five six\nseven\n\n\n\neight\n\n", "one two three four\nfive six\nseven\n\neight\n"},
	{10, "12345 7890 next", "12345 7890\nnext\n"},
	{10, "a https://a.example/long/path b", "a\nhttps://a.example/long/path b\n"},
	{10, "你好世界你，好世界（你好）", "你好世界\n你，好世界\n（你好）\n"},
	{6, "👩‍👩‍👧 ab 👍🏽👍🏽👍🏽👍🏽", "👩‍👩‍👧 ab\n👍🏽👍🏽👍🏽\n👍🏽\n"},
	{12, "안녕하세요 여러분들", "안녕하세요\n여러분들\n"},
	{20, "- one two three four five\n  - in\n    * deep\n- [ ] do\n- [x] done", "• one two three four\n  five\n  ◦ in\n    ▪ deep\n☐ do\n☑ done\n"},
	{20, "9. a\n  - b\n\n   more\n10. c\nout", "9. a\n   ◦ b\n\n   more\n10. c\nout\n"},
	{16, "> one two three four\n>\n> - a\n> > b\n\nc", "│ one two three\n│ four\n│ \n│ • a\n│ │ b\n\nc\n"},
	{8, "a\n\n---\n* * *\nb\n===", "a\n\n────────\n────────\nb\n════════\n"},
	{12, "1. run\n   ```sh\n   if a; then\n   \tb # a long line of code\n\n   fi\n   ```\n2. end", "1. run\n── sh ──────\nif a; then\n\tb # a long line of code\n\nfi\n────────────\n2. end\n"},
	{12, "````\n```\n$x$ **a**\n````\n```\nopen", "── code ────\n```\n$x$ **a**\n────────────\n── code ────\nopen\n────────────\n"},
	{12, "> ```\n> a\nb", "── code ────\na\n────────────\nb\n"},
	{40, "a\n\n    x = *y* \n    z\n\nb\n    c", "a\n\n    x = *y* \n    z\n\nb\n    c\n"},
	{40, "a\r\n\r\n- b\r\n```\r\nc\r\n```\r\n", "a\n\n• b\n── code " + strings.Repeat("─", 32) + "\nc\n" + strings.Repeat("─", 40) + "\n"},
	{40, "| a | 名字 | c |\n|:-:|---|--:|\n| `x|y` | $|z|$ | 100 |\n| 1<br>2 | \\| |\nafter", " a  │ 名字 │   c\n────┼──────┼────\nx|y │ |z|  │ 100\n 1  │ |    │ \n 2  │      │ \nafter\n"},
	{40, "|a|b|\n|-|-|\n|5$|6$|", "a  │ b\n───┼───\n5$ │ 6$\n"},
	{18, "|a|b|\n|-|-|\n|Multi-version|Row-level|", "a       │ b\n────────┼─────────\nMulti-  │ Row-\nversion │ level\n"},
	{40, "a | b\n--|--\n1 | 2", "a │ b\n──┼──\n1 │ 2\n"},
	{20, "|k|text|\n|-|-|\n|1|one two three four five|\n|2|x|", "k │ text\n──┼─────────────────\n1 │ one two three\n  │ four five\n──┼─────────────────\n2 │ x\n"},
	{20, "|first|second|third|\n|-|-|-|\n|aaaaaaa|bbbbbbb|ccccccc|", "first: aaaaaaa\nsecond: bbbbbbb\nthird: ccccccc\n"},
	{40, "| not | a table |\ntext", "| not | a table |\ntext\n"},
	{40, "> so\n> \\[\n> x^2\n> \\]\n\n$$\n\\begin{bmatrix} 1 & 2 \\\\\n 3 & 4 \\end{bmatrix}\n$$\nend", "│ so\n│   x²\n\n  ⎡ 1  2 ⎤\n  ⎣ 3  4 ⎦\nend\n"},
	{9, "$$\\begin{bmatrix} 1 & 2 \\\\ 3 & 4 \\end{bmatrix}$$", "[1, 2; 3,\n4]\n"},
	{40, "\\begin{align}\na &= 1 \\\\\nbb &= 2\n\\end{align}", "   a = 1\n  bb = 2\n"},
	{40, "$$\n\\unheardof_a b_\n$$\n\\[\nnever closed", "$$\n\\unheardof_a b_\n$$\n[\nnever closed\n"},
	{40, "a \x1b]0;title\a &#27; \u202eb", "a ␛]0;title␇ ␛ b\n"},
}

func TestBlocks(t *testing.T) {
	for _, c := range blockCases {
		if got := drawn(c.source, c.width); got != c.want {
			t.Errorf("%q gave\n%s\nwant\n%s", c.source, got, c.want)
		}
	}
}

func TestHighlighting(t *testing.T) {
	for _, c := range want.Each(t, [][3]string{
		{"python", "def f(): # why\n    '''a\n    if'''", "kw(def) name(f)(): rem(# why)\n    str('''a)\nstr(    if''')"},
		{"go", `s := "a\"//" /* if */`, `s := str("a\"//") rem(/* if */)`},
		{"bash", "echo $# it's-done a#b $HOME", "kw(echo) name($)# it's-done a#b name($HOME)"},
		{"rust", "fn f<'a>(c: 'x')", "kw(fn) f<'a>(c: str('x'))"},
		{"json", `{"a": "b"}`, `{name("a"): str("b")}`},
		{"yaml", "- run-as: don't", "- name(run-as): don't"},
		{"unheard-of", "if 'a'", "if 'a'"},
	}) {
		want.Contains(t, marked("```"+c[0]+"\n"+c[1]+"\n```"), "\n"+c[2]+"\n")
	}
}

func TestUnstyledKeepsTheMarksThatStylesStandFor(t *testing.T) {
	want.Equal(t, plain(render("## A\nrun `ls` **now**", Options{Unstyled: true}, 80)), "## A\nrun `ls` now\n")
}

func TestTextShowsAsItArrives(t *testing.T) {
	for _, c := range want.Each(t, [][2]string{
		{"Hel", "Hel"}, {"a\n\n- it", "a\n\n• it"}, {"so **bol", "so bol"}, {"run `ls -", "run ls -"}, {"你好", "你好"}, {"only $5", "only $5"},
		{"it fills the line up", "it fills the line up"}, {"it fills the line up and so does this onex", "it fills the line up\nand so does this\nonex"}, {"你好你好你好你好你好你", "你好你好你好你好你好\n你"},
		{"```go\nx := 1\nfun", "── go ──────────────\nx := 1\nfun"},
		{"|a|\n|-|\n|1|\n|2", "… a table, 1 row so "}, {"$$\n\\frac{1", "…"},
	}) {
		settled, draft := New(Options{}).Write(c[0], 20)
		want.Equal(t, plain(settled)+plain(draft.Spans), c[1])
	}
}

func TestCodeBlocksAreExactAndNumberedAsDrawn(t *testing.T) {
	const source = "1. a\n   ```Bash\n   ls \x1b\n     x\n   ```\n> ~~~\n> b\n> ~~~\n```\ncut"
	var got []string
	for _, block := range CodeBlocks(source) {
		if got = append(got, block.Language, block.Code); !block.Closed {
			got = append(got, "unclosed")
		}
	}
	want.Equal(t, got, []string{"bash", "ls \x1b\n  x", "", "b", "", "cut", "unclosed"})
	want.Contains(t, plain(render(source, Options{NumberCode: true}, 80)), "[1] bash", "[2] ─", "[3] ─")
}

func TestCodeInAListKeepsItsShape(t *testing.T) {
	for _, source := range want.Each(t, []string{
		"1. Save:\n  ```\n  a:\n    b\n\n  \tc\n  ```", "1. Save:\n   ```\na:\n  b\n\n\tc\n   ```", "- ```\n  a:\n    b\n\n  \tc\n  ```",
		"> - x\n>   ```\n>   a:\n>     b\n>\n>   \tc\n>   ```", "-\tx\n\t```\n\ta:\n\t  b\n\n\t\tc\n\t```",
	}) {
		block := CodeBlocks(source)[0]
		want.Equal(t, block.Code, "a:\n  b\n\n\tc")
		want.Equal(t, block.Closed, true)
	}
}
