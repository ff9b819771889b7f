package files

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/secret"
	"nacre/internal/testkit/want"
	"nacre/internal/tools"
)

const (
	keyLine    = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW"
	keyMiddle  = "QyNTUxOQAAACBkq7Zx0Vw3Jr8LmT5uYc2HnPa9Ff1GdKe4SiOb6XtWvAAAAJgR2mNcEdpj"
	privateKey = "-----BEGIN OPENSSH " + "PRIVATE KEY-----\n" + keyLine + "\n" + keyMiddle + "\n" + keyLine + "\n-----END OPENSSH PRIVATE KEY-----\n"
)

func readerIn(root string) Reader {
	return Reader{Scope: Project{Root: root, Dir: root}, Masker: secret.NewMasker("", true)}
}

func call(t testing.TB, r Reader, name, arguments string) string {
	outcome := tools.Registry{Tools: r.Tools()}.Run(t.Context(), message.Call{Name: name, Arguments: arguments}, tools.Caller{})
	want.Equal(t, outcome.Result.Local, true)
	return outcome.Result.Text
}

// logLines returns numbered lines. 80,000 of them are too many to be held.
func logLines(from, to int) string {
	var log strings.Builder
	for i := from; i <= to; i++ {
		fmt.Fprintf(&log, "2026-03-01T10:%02d:%02d INFO request r%d served in %dms\n", i/60%60, i%60, i, i%977)
	}
	return log.String()
}

func TestReading(t *testing.T) {
	r := readerIn(tree(t, "a.txt", "one\r\n\r\nthree", "empty", "", "d/b.txt", "M\xfcller, K\xf6ln\n", "bin", "\x7fELF\x02\x01\x00\x00"))
	for arguments, result := range want.Cases(t, map[string]string{
		`{"path":"a.txt"}`:                          "a.txt, lines 1-3 of 3\n\n1:one\n2:\n3:three\n",
		`{"path":"./a.txt","offset":"2","limit":1}`: "a.txt, lines 2-2 of 3\n\n2:\n",
		`{"path":"a.txt","offset":4}`:               "error: a.txt has only 3 lines",
		`{"path":"empty"}`:                          "empty is empty",
		`{"path":"d/b.txt"}`:                        "d/b.txt, lines 1-1 of 1\n\n1:Müller, Köln\n",
		`{"path":"d"}`:                              "1 file\n\nd/: b.txt\n",
		`{"path":"bin"}`:                            "error: cannot read bin: it is binary, not text",
		`{"path":"../elsewhere"}`:                   "error: that path is outside the project",
		`{"path":".env"}`:                           "error: that file may hold keys or passwords",
	}) {
		want.Equal(t, call(t, r, Reading, arguments), result)
	}
}

func TestPagesTogetherAreTheWholeFile(t *testing.T) {
	text := logLines(1, 40) + strings.Repeat("é–xy", 700) + "\n\nlast"
	r := readerIn(tree(t, "f", text))
	r.Tokens = 300
	next, numbered := regexp.MustCompile(`at offset (\d+)(?:, column (\d+))?`), regexp.MustCompile(`(?m)^\d+:…?(.*\n)`)
	var read strings.Builder
	for at := []string{"", "1", ""}; at != nil; {
		page := call(t, r, Reading, fmt.Sprintf(`{"path":"f","offset":%s,"column":"0%s"}`, at[1], at[2]))
		for _, line := range numbered.FindAllStringSubmatch(page, -1) {
			read.WriteString(strings.TrimSuffix(line[1], "…\n"))
		}
		at = next.FindStringSubmatch(page)
	}
	want.Equal(t, read.String(), text+"\n")
}

func TestTheHooksOfAProject(t *testing.T) {
	outside := tree(t, "notes", "private")
	root := tree(t, "d/a.txt", "\xef\xbb\xbfneedle\n", "b.txt", "needle\n", "own", "needle\n")
	want.NoError(t, os.Symlink(outside, filepath.Join(root, "link")))
	var asked []Access
	read := map[string]string{}
	r := readerIn(root)
	r.Scope = Project{
		Root: root, Dir: filepath.Join(root, "d"),
		Allow: func(_ context.Context, _ *tools.Use, access Access) error {
			asked = append(asked, access)
			if !access.IsInside {
				return errors.New("declined")
			}
			return nil
		},
		Hides:  func(path string) bool { return filepath.Base(path) == "own" },
		OnRead: func(path string, content []byte) { read[path] = string(content) },
	}
	want.Equal(t, call(t, r, Reading, `{"path":"../link/notes"}`), "error: declined")
	want.Equal(t, asked, []Access{{Path: filepath.Join(outside, "notes")}})
	want.Equal(t, call(t, r, Searching, `{"pattern":"needle|private"}`), "2 matching lines in 2 files\n\n../b.txt:1:needle\na.txt:1:needle")
	call(t, r, Reading, `{"path":"a.txt"}`)
	want.Equal(t, read, map[string]string{filepath.Join(root, "d/a.txt"): "\xef\xbb\xbfneedle\n"})
}

func TestSecretsAreMaskedInTheirContext(t *testing.T) {
	secrets := privateKey + "db_password:\n  Tr0ub4dor-x9\n\x1b[1mapi_token\x1b[0m=\x1b[31mZq8\x1b[0mv7Lm2Kp9Xw4R end\n"
	for _, before := range want.Each(t, []int{10, 90_000}) {
		root := tree(t, "f", logLines(1, before)+secrets+logLines(1, 10))
		page := func(line int) string { // each masker starts with no knowledge
			return call(t, readerIn(root), Reading, fmt.Sprintf(`{"path":"f","offset":%d,"limit":1}`, before+line))
		}
		want.Contains(t, page(3), fmt.Sprintf("\n%d:NACRE_SECRET_", before+2))
		want.Contains(t, page(5), fmt.Sprintf("\n%d:-----END", before+5))
		want.Contains(t, page(7), fmt.Sprintf("\n%d:  NACRE_SECRET_", before+7))
		want.Lacks(t, page(8), "Zq8", "v7Lm")
		want.Contains(t, page(8), "api_token", " end")
		for _, probe := range want.Each(t, []string{keyMiddle[:12], "Tr0ub"}) {
			want.Equal(t, call(t, readerIn(root), Searching, `{"pattern":"`+probe+`"}`), "No line matches")
		}
		want.Lacks(t, call(t, readerIn(root), Searching, `{"pattern":"^ *[\\w-]+$"}`), keyMiddle[:12], keyLine[:12], "Tr0ub")

		r := readerIn(root)
		placeholder := secret.Placeholders(call(t, r, Searching, `{"pattern":"api_token"}`))
		want.Equal(t, len(placeholder), 1)
	}
}

func TestAColumnIsMaskedFarFromItsHeading(t *testing.T) {
	var table strings.Builder
	table.WriteString("-- a dump\n\nuser,password,note\n")
	for i := range 30_000 {
		fmt.Fprintf(&table, "user%d,Xk%dq!z,%s\n", i, i, strings.Repeat("n", 150))
	}
	r := readerIn(tree(t, "users.csv", table.String()))
	found := call(t, r, Searching, `{"pattern":"user29000,"}`)
	want.Contains(t, found, "users.csv:29004:user29000,NACRE_SECRET_")
	want.Contains(t, call(t, r, Searching, `{"pattern":"`+secret.Placeholders(found)[0]+`"}`), "1 matching line", ":29004:")
}

func TestSearchingALargeLog(t *testing.T) {
	r := readerIn(tree(t, "app.log", logLines(1, 85_000)+"FATAL disk full (sda1\r\n"+logLines(85_002, 90_000)))
	for pattern, result := range want.Cases(t, map[string]string{
		`(?i)fatal|panic`: "1 matching line in 1 file\n\napp.log:85001:FATAL disk full (sda1",
		`sda1$`:           "app.log:85001:",
		`(sda1`:           "app.log:85001:FATAL disk full (sda1\nThe pattern was taken as plain text",
		`served|disk`: "90,000 matching lines in 1 file\n\napp.log:1:2026-03-01T10:00:01 INFO request r1 served in 1ms\n" +
			"[89999 lines are like that but for numbers and ids; the last is line 90000]\napp.log:85001:FATAL",
	}) {
		want.Contains(t, call(t, r, Searching, `{"pattern":"`+pattern+`"}`), result)
	}
	want.Contains(t, call(t, r, Reading, `{"path":"app.log","offset":89999}`), "lines 89999-90000 of 90000", "\n90000:2026", "r90000 ")
}

func TestSearchingOneLongLine(t *testing.T) {
	filler := strings.Repeat(`{"id":1,"name":"plain"},`, 10_000)
	found := call(t, readerIn(tree(t, "a.json", filler+`"needle one",`+filler+`"needle two"`)), Searching, `{"pattern":"needle"}`)
	want.Contains(t, found, "a.json:1:…", `"needle one"`, `"needle two"`)
	want.Equal(t, len(found) < 1000, true)
}

func TestTheLiteralsMissNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(count int, pieces ...string) (text string) {
		for range count {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 3000 {
		expression, err := regexp.Compile(pick(5, "ab", "B", "Z", "é", "|", "(?i)", "(a|Zb)", "?", "+", "*", "{2}", "^", "$", ".", "[ab]", "@"))
		if err != nil {
			continue
		}
		text := pick(60, "a", "ab", "A", "B", "z", "Z", "É", "é", "@", "`", "\n") + "\n"
		var got, wanted []string
		newMatcher(expression).find(text, func(line string, _ int) { got = append(got, line) })
		for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
			if expression.MatchString(line) {
				wanted = append(wanted, line)
			}
		}
		if fmt.Sprint(got) != fmt.Sprint(wanted) {
			t.Fatalf("%s: got %q, want %q", expression, got, wanted)
		}
	}
}
