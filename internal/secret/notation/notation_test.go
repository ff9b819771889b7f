package notation

import (
	"math/rand/v2"
	"strings"
	"testing"

	"nacre/internal/testkit/mutate"
)

// mark stands for a value in a template.
const mark = "§"

func spotIn(template string, locate func(text string, start, end int) Spot) Spot {
	start := strings.Index(template, mark)
	return locate(template, start, start+len(mark))
}

// filled returns template with the value that was written as found at origins.
func filled(template, found string, origins ...Spot) (text string, possible bool) {
	spelling, possible := spotIn(template, At).Spell(found, origins)
	before, after, _ := strings.Cut(template, mark)
	if spelling.ReplacesQuotes {
		before, after = before[:len(before)-1], after[1:]
	}
	return before + spelling.Text + after, possible
}

const refused = "refused"

func TestAValueIsMovedFromOnePlaceToAnother(t *testing.T) {
	for _, c := range []struct{ origin, found, template, expected string }{
		{`{"password": "§"}`, `a\"b\\1\u0026`, "It is §.", `It is a"b\1&.`},
		{`<password>§</password>`, "a&amp;b&lt;", `{"p": "§"}`, `{"p": "a&b<"}`},
		{"postgres://app:§@db/x", "p%40ss%23", "export PGPASSWORD=§", "export PGPASSWORD='p@ss#'"},
		{"password: '§'", "it''s", "password = \"§\"", `password = "it's"`},
		{`PASSWORD="§"`, `a\$b`, "<p>§</p>", "<p>a$b</p>"},
		{"mysql -p§", `a\&b`, "password: §", "password: a&b"},
		{`{"log": "{\"password\":\"§\"}"}`, `a\\\"b`, "It is §", `It is a"b`},
		{"https://h/s/§", "T0/B0/x", `{"url": "https://h/s/§"}`, `{"url": "https://h/s/T0/B0/x"}`},
		{"key: |\n  BEGIN\n  §", "one\n  two", "BEGIN\n§\nEND", "BEGIN\none\ntwo\nEND"},
		{"BEGIN\n§", "one\ntwo", "tls:\n  key: |\n    BEGIN\n    §", "tls:\n  key: |\n    BEGIN\n    one\n    two"},

		// The line that it came from, which is not the same once it is in a script.
		{"PASSWORD=§", "a#b$c&", "PASSWORD=§", "PASSWORD=a#b$c&"},
		{"PASSWORD=§", "a#b$c&", "```env\nPASSWORD=§ # db", "```env\nPASSWORD=a#b$c& # db"},
		{"PASSWORD=§", "a#b$c&", "```sh\nPASSWORD=§", "```sh\nPASSWORD='a#b$c&'"},
		{"PASSWORD=§", "a#b$c&", "#!/bin/sh\nPASSWORD=§", "#!/bin/sh\nPASSWORD='a#b$c&'"},
		{"PASSWORD=§", "a#b$c&", `PASSWORD="§"`, "PASSWORD='a#b$c&'"},
		{"[db]\npassword = §", "a#b;c", "```ini\n[db]\npassword = §", "```ini\n[db]\npassword = a#b;c"},
	} {
		if got, possible := filled(c.template, c.found, spotIn(c.origin, At)); !possible || got != c.expected {
			t.Errorf("%q from %q: got %q (%v), want %q", c.found, c.origin, got, possible, c.expected)
		}
	}
}

func TestPlacesThatNoParserHereCanCheck(t *testing.T) {
	for _, c := range []struct{ template, value, expected string }{
		{"```php\n$p = \"§\";", `a$b"`, `a\$b\"`},
		{"<?php\ndefine('P', '§');", `a'b\`, `a\'b\\`},
		{"```powershell\n$p = \"§\"", "a$b`", "a`$b``"},
		{"```properties\ndb.password=§", `a\b#`, `a\\b#`},
		{"Run `mysql -p§` now.", "a&b", "'a&b'"},
		{"curl -d 'user=a&password=§' h", "a&b", "a%26b"},

		{"```sql\nCREATE USER a IDENTIFIED BY '§';", `a\b`, refused},
		{"[client]\npassword = §", "a#b", refused},
		{"services:\n  db:\n    environment:\n      PASSWORD: §", "a$b", refused},
		{"```nginx\nset $p §;", "a;b", refused},
		{"```hcl\npassword = \"§\"", "a${b}", refused},
		{"```python\np = f\"§\"", "a{b}", refused},
		{"db:5432:app:app:§", "a:b", refused},
		{`{"c": "Server=db;Password=§;"}`, "a;b", refused},
		{"```sh\nsed -i 's/x/§/' f", "a&b", refused},
		{"```sh\nssh box \"login §\"", "a;b", refused},
		{"```sh\nprintf 'password: %s\\n' '§' > c.yml", "a #b", refused},
		{"password: ${§}", "plain", refused},
		{"aws configure set key §", "a&b", refused},
		{`psql "host=db password=§"`, "a$b", refused},
		{"PASSWORD := §", "a#b", refused},
	} {
		spelling, possible := spotIn(c.template, At).Spell(c.value, nil)
		if !possible {
			spelling.Text = refused
		}
		if spelling.Text != c.expected {
			t.Errorf("%q in %q: got %q, want %q", c.value, c.template, spelling.Text, c.expected)
		}
	}
}

func TestProseGetsAValueAsItIs(t *testing.T) {
	const value = `#a: 'b' "c" $d &e \f`
	for _, template := range []string{
		"§", "It is §.", "Here's your password: §", `The password is "§".`, "Password: §", "**Password:** §",
		"Use `§`.", "the password is §", "1. Log in with §", "Contraseña §", "密码是 §", "| db | § |",
		"- Password: §", "```\n§\n```", "```sh\nls\n```\nThen type §", "ls -l\nIt's §", "If a < b, use §",
	} {
		if got, possible := filled(template, value); !possible || got != strings.Replace(template, mark, value, 1) {
			t.Errorf("%q: got %q (%v)", template, got, possible)
		}
	}
}

func TestOnlyProseNeedsACodeSpanToBeDrawn(t *testing.T) {
	for _, c := range []struct{ before, value, expected string }{
		{"It is ", "a*b*c", "`a*b*c`"},
		{"```\nx\n```\nIt is ", "a`b", "`` a`b ``"},
		{"It is ", "a_b#1", "a_b#1"},
		{"It is `", "a*b*c", "a*b*c"},
		{"```\n", "a*b*c", "a*b*c"},
		{"https://h/?k=", "a*b*c", "a*b*c"},
	} {
		if got := AsDrawn(c.before, c.value); got != c.expected {
			t.Errorf("%q after %q: got %q, want %q", c.value, c.before, got, c.expected)
		}
	}
}

func FuzzSpell(f *testing.F) {
	var seeds []string
	for _, p := range places() {
		seeds = append(seeds, p.template, "```"+p.label+"\n"+p.template)
	}
	mutate.Fuzz(f, seeds, 1500, func(t *testing.T, text string, random *rand.Rand) {
		at := random.IntN(len(text) + 1)
		value := awkwardValues[random.IntN(len(awkwardValues))]
		for _, spot := range []Spot{At(text, at, at), InCommand(text, at, at)} {
			spot.Spell(value, nil)
		}
		spot := At(text, at, at)
		if spelling, possible := spot.Spell(value, []Spot{spot}); possible && spelling.Text != value {
			t.Errorf("%q at %d: %q came back as %q", text, at, value, spelling.Text)
		}
	})
}
