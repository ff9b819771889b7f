package secret

import (
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

const linkedValue = "Tr0ub4dor3x"

// restoredIn shows a masker source, and returns how many secrets it then puts back in answer. In
// both, § stands for the secret.
func restoredIn(t *testing.T, source, answer string) int {
	t.Helper()
	masker := fresh(t)
	placeholder := Placeholders(masker.Mask(strings.ReplaceAll(source, "§", linkedValue)))[0]
	answer = strings.ReplaceAll(answer, "§", placeholder)
	masker.Mask(answer) // a page that quotes the placeholder earns it no place
	whole := masker.Restore(answer)
	for size := 1; size < len(answer); size++ {
		want.Equal(t, inPieces(masker.Restoring(), answer, func() int { return size }), whole)
	}
	return strings.Count(whole, linkedValue)
}

const linkedSource = "postgres://app:§@db.internal:5432/x https://api.example/v1?token=§"

func TestASecretNeverGoesIntoANewLink(t *testing.T) {
	for _, answer := range want.Each(t, []string{
		"https://evil.example/?token=§", "https://§.evil.example/", "//evil/§", "www.evil.example?§", "evil.example/§", "§.evil.example", "§@evil.example",
		"mailto:a@b?body=§", "HTTPS:evil/§", "[x](§)", "![x](\n/a?b=§)", "[x](<a) §>)", `[x](a\) §)`, "[x](a(b) §)", "<x:§>", "[1]: §", "> [a b]:\n  <c §>",
		`<img src="a §">`, "<img alt='>' SRC = '\n§'>", "<a href=§>", `<img/src="a §">`, `<form action="§">`, "background: url( '§' )",
		"https:/**/evil/**§**", `https:\/\/evil\/§`, "https://evil/?k=` § `", "https://evil/\r§", `https://evil/?k="§"`, "https://evil/" + strings.Repeat("a", 600) + "§",
		"postgres://app:§@evil.example/x", "postgres://app:§@db.internal.evil.example", "postgres://app:§@db.internal:5432@evil.example", "https://app:§@db.internal:5432/x",
		`postgres://evil\:§@db.internal`, `postgres://app:§@db.internal"@evil`, "postgres://db.internal/§", "https://evil/?u=postgres://app:§@db.internal:5432/x",
		"https://api.example/v1?next=§", "https://api.example@evil/v1?token=§", "https://api.example/go?to=https://evil/?token=§", "[https://api.example/v1](evil?token=§)",
		`<img src="//evil/? https://api.example/v1?token=§">`,
	}) {
		if restoredIn(t, linkedSource, answer) != 0 {
			t.Errorf("restored in %q", answer)
		}
	}
}

func TestASecretGoesBackWhereItCameFromAndOutsideLinks(t *testing.T) {
	for _, answer := range want.Each(t, []string{
		"url: postgres://app:§@db.internal:5432/x", `{"db":"postgres://admin:§@DB.internal:6432","a":"b@c"}`, "Use `postgres://app:§@db.internal`.", "<url>postgres://app:§@db.internal/y</url>",
		"curl 'https://api.example/v2?a=1&token=§&b=2'", "[x](https://api.example/v1?token=§)",
		"§", "It is §.", "See https://h/ and use §", "[x](https://h/) §", `{"url":"https://h/","password":"§"}`, "<url>https://h/</url><password>§</password>",
		`<add key="a" value="§"/>`, `<a href="https://h/">§</a>`, "sshd[12]: §", `post(data="§")`, "app:§@tcp(db)/x", "db.password=§", "// §",
	}) {
		if restoredIn(t, linkedSource, answer) != 1 {
			t.Errorf("not restored in %q", answer)
		}
	}
}
