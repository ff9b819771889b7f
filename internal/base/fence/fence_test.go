package fence

import (
	"slices"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

// closedBlocks returns the code of each block that is closed, reading text in pieces of that size.
func closedBlocks(text string, size int) (blocks []string) {
	var (
		scanner Scanner
		code    []string
	)
	for read, arrived := 0, 0; read < len(text); {
		line := scanner.Next(text[read:arrived], arrived < len(text))
		read += len(line.Text)
		switch line.Kind {
		case Undecided:
			arrived = min(arrived+size, len(text))
		case Opening:
			code = nil
		case Code:
			code = append(code, line.Code)
		case Closing:
			blocks = append(blocks, strings.Join(code, "\n"))
		}
	}
	return blocks
}

func TestBlocks(t *testing.T) {
	const readme = "cat > README.md <<'EOF'\n^^^sh\nmake\n^^^\nEOF"
	const commit = "git commit -m \"$(cat <<-END\n^^^\n\tEND\n)\""
	for name, c := range map[string]struct {
		text   string
		blocks []string
	}{
		"a document holds a block":  {"^^^bash\n" + readme + "\n^^^\nDone.", []string{readme}},
		"a document holds one line": {"^^^\n" + commit + "\n^^^", []string{commit}},
		"two documents":             {"^^^sh\n" + readme + "\n" + readme + "\n^^^", []string{readme + "\n" + readme}},
		"a document in a quotation": {"> ^^^sh\n> cat <<E\n> ^^^\n> E\n> ^^^", []string{"cat <<E\n^^^\nE"}},
		"a document never ends":     {"^^^sh\ncat <<E\n^^^\nor\n^^^sh\nls\n^^^", []string{"cat <<E", "ls"}},
		"only the next one ends":    {"^^^\ncat <<E\n^^^\n^^^\ncat <<E\nE\n^^^", []string{"cat <<E", "cat <<E\nE"}},
		"a shift":                   {"^^^sh\necho $((1 << N))\n^^^\nN", []string{"echo $((1 << N))"}},
		"a here-string":             {"^^^sh\ncat <<<N\n^^^\nN", []string{"cat <<<N"}},
		"another language":          {"^^^cpp\nout << N\n^^^\nN", []string{"out << N"}},

		"on a numbered item":  {"1. ^^^sh\n   ls \\\n     -l\n   ^^^\n2. Done", []string{"ls \\\n  -l"}},
		"on a bullet":         {"- ~~~\n  ls\n  ~~~\n* [ ] ^^^sh\n  pwd\n  ^^^", []string{"ls", "pwd"}},
		"in a quotation":      {"> ^^^sh\n> ls \\\n>   > out\n> ^^^", []string{"ls \\\n  > out"}},
		"on a quoted item":    {"> 1. ^^^sh\n>    ls\n>    ^^^", []string{"ls"}},
		"the quotation ends":  {"> ^^^sh\n> rm a\n^^^sh\nls\n^^^", []string{"ls"}},
		"a span on an item":   {"- ^^^ls^^^\n-^^^\n^^^\nls\n^^^", []string{"ls"}},
		"a longer outer pair": {"^^^^md\n^^^\nx\n^^^\n^^^^", []string{"^^^\nx\n^^^"}},
	} {
		text := strings.ReplaceAll(c.text, "^", "`")
		for size := 1; size <= len(text); size++ {
			got := closedBlocks(text, size)
			if !slices.EqualFunc(got, c.blocks, func(a, b string) bool { return strings.ReplaceAll(a, "`", "^") == b }) {
				t.Errorf("%s, in pieces of %d: got %q, want %q", name, size, got, c.blocks)
				break
			}
		}
	}
}

func TestEveryStartOfAFenceMayOpenOne(t *testing.T) {
	for _, line := range []string{"```sh", "  12) ~~~", "> • [x] ```", "- * ```"} {
		for end := range len(line) {
			if !MayOpen(line[:end]) {
				t.Errorf("%q is ruled out at %q", line, line[:end])
			}
		}
	}
	want.Equal(t, MayOpen("1. Run"), false)
}
