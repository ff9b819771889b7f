//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"nacre/internal/testkit/want"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	m := newMachine(t, says("ok"))
	files := map[string]string{
		"config.toml":   "provider = 'work'\nsystem_prompt = 'Café'\n[providers.work]\nbase_url = '" + m.server.URL + "/v1'\n",
		".env":          "# mine\nNACRE_MODEL=chosen\n",
		"roles/mine.md": "Sé kind.\n```context\necho hi\n```\n",
	}
	const notes = "naïve"
	same := func(text string) string { return text }
	ask := func(rename, save func(string) string, attached string) result {
		m.home = m.scratch.folder()
		m.env = append(m.env, "NACRE_HOME="+m.home)
		want.NoError(t, os.Mkdir(filepath.Join(m.home, rename("roles")), 0o700))
		for name, content := range files {
			m.write(filepath.Join(m.home, rename(name)), save(content))
		}
		m.write("notes", attached)
		return m.run("ask", "-r", "mine", "-f", "notes", "hi")
	}
	asClean := func(r result) {
		t.Helper()
		want.Equal(t, r, result{stdout: "ok\n"})
		want.Equal(t, m.sent(m.requests()), m.sent(1))
	}
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
			return encoded
		}
	}

	asClean(ask(same, same, notes))
	want.Contains(t, m.sent(1), "Café", "chosen", "Sé kind.", "echo hi", notes)
	asClean(ask(strings.ToUpper, same, notes))
	for _, encode := range []func(string) string{
		func(text string) string { return "\ufeff" + text }, utf16(unicode.LittleEndian, unicode.UseBOM), utf16(unicode.BigEndian, unicode.UseBOM),
	} {
		asClean(ask(same, encode, encode(notes)))
	}
	for _, change := range [][]string{
		{"\n", "\r\n"}, {"\n", "\r"}, {"\n", " \t\n"},
		{"provider", "Provider", ".work", ".WORK", "base_url", "Base_URL", "NACRE_MODEL", "nacre_model", "context", "Context"},
	} {
		asClean(ask(same, strings.NewReplacer(change...).Replace, notes))
	}

	unmarked := utf16(unicode.LittleEndian, unicode.IgnoreBOM)
	ask(same, same, unmarked(notes)).fails(t, 2, "UTF-16")
	for name, content := range files {
		ask(same, strings.NewReplacer(content, unmarked(content)).Replace, notes).fails(t, 2, name, "UTF-16")
	}
	for change, cause := range want.Cases(t, map[[2]string]string{
		{"'work'", "“work”"}:                   "line 1: it has curly quotes",
		{"provider =", "provider\u00a0="}:      "line 1: it has a no-break space",
		{"system_prompt", "Provider"}:          `line 2: "Provider" repeats "provider"`,
		{"providers.work", "Provider.work"}:    "did you mean [providers.work]",
		{"s.work]\nbase_url", "S.work]\nModl"}: `did you mean "model"`,
		{"chosen", "“chosen”"}:                 "is in curly quotes",
		{"NACRE_MODEL", "set NACRE_MODEL"}:     "line 2 is not NAME=value",
		{"Sé", "S\xe9"}:                        "not UTF-8",
	}) {
		ask(same, strings.NewReplacer(change[:]...).Replace, notes).fails(t, 2, cause)
	}
}
