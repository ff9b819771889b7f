package markdown

import (
	"strings"
	"testing"
)

func drawnInPieces(source string, size int) string {
	var text strings.Builder
	r := New(Options{})
	for ; source != ""; source = source[min(size, len(source)):] {
		settled, _ := r.Write(source[:min(size, len(source))], 200)
		for _, span := range settled {
			text.WriteString(span.String())
		}
	}
	for _, span := range r.Close(200) {
		text.WriteString(span.String())
	}
	return strings.TrimSpace(text.String())
}

func TestShellSyntaxInProseIsDrawnAsWritten(t *testing.T) {
	for _, source := range []string{
		`Run find . \( -name a \) to see.`,
		`Try find src \( -name '*.c' -o -name '*.h' \) -exec wc {} \;`,
		`Try find src -type f ! \( -size 0 \) here.`,
		`Group them as \( -type f -o -type l \) first.`,
		`Use sed 's/\(x\)/\1/' there.`,
		`Use sed -e "s|\(a\) \(b\)|\2 \1|" there.`,
		`In vim, :%s/\(a\)\(b\)/\2/ swaps them.`,
		`The pattern '\(ab\)\{2\}' repeats, as \([0-9]\+\) does.`,
		`So grep '\[x+y\]' log and grep "a\|b" log match.`,
		`Set PS1='\[\e[32m\]\u\[\e[0m\]\$ ' in the file, where \[\e[1m\] is bold.`,
		`Then echo $a+$b and awk '{print $1^$n}' f print it.`,
		`Then expr \( 1 + 2 \) \* 3 gives 9.`,
		`With [ \( -f a \) -o \( -d b \) ] it holds.`,
		`Use sed 's/^$/x$/' and kill $$ or echo $$ there.`,
	} {
		for _, size := range []int{1, 3, len(source)} {
			if got := drawnInPieces(source, size); got != source {
				t.Errorf("in pieces of %d, %s\n\tbecame %s", size, source, got)
				break
			}
		}
	}
}

func TestMathematicsBesideACommandIsStillDrawn(t *testing.T) {
	for source, drawn := range map[string]string{
		`Now find \(x^2\) and test $y^2$.`:       "Now find x² and test y².",
		`Here grep -r takes about \(n^2\) steps`: "Here grep -r takes about n² steps",
		`With sed 's/a/b/', $n^2$ steps`:         "With sed 's/a/b/', n² steps",
		"`sort -n` \\(n^2\\)":                    "sort -n n²",
		`It's "the $x^2$ term" of $y^2$`:         `It's "the x² term" of y²`,
	} {
		if got := drawnInPieces(source, 1); got != drawn {
			t.Errorf("%s became %s", source, got)
		}
	}
}

func TestAFenceInAHereDocumentIsCode(t *testing.T) {
	const command = "cat > README.md <<'EOF'\n```sh\nmake\n```\nEOF"
	source := "1. ```sh\n   " + strings.ReplaceAll(command, "\n", "\n   ") + "\n   ```\n\nDone."
	if blocks := CodeBlocks(source); len(blocks) != 1 || blocks[0].Code != command || !blocks[0].Closed {
		t.Errorf("the blocks are %+v", blocks)
	}
	if got := drawnInPieces(source, 1); !strings.Contains(got, command) || got != drawnInPieces(source, len(source)) {
		t.Errorf("it was drawn as\n%s", got)
	}
}
