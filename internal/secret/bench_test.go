package secret

import (
	"fmt"
	"strings"
	"testing"
)

const sentence = "A symbolic link is a file that holds the path of another file. "

func busyMasker(b *testing.B) *Masker {
	masker, random := fresh(b), seeded(1)
	for i := range 30 {
		masker.Hold([]string{"sk-", "", "the"}[i%3] + drawn(random, alphanumeric, 10+i))
	}
	return masker
}

func BenchmarkMask(b *testing.B) {
	const size = 2 << 20
	random := seeded(2)
	repeat := func(text string) func(int) string { return func(int) string { return text } }
	for _, shape := range []struct {
		name string
		line func(n int) string
	}{
		{"prose", repeat(sentence + "The author passes the key to a design, and assigns credit.\n")},
		{"code", repeat("func (p *parser) next(key string) (token.Token, error) {\n\tif tok, ok := p.cache[key]; ok {\n\t\treturn tok, nil\n\t}\n\tp.token = p.scan(p.offset + 1)\n\treturn p.token, p.err\n}\n")},
		{"logs", func(n int) string {
			return fmt.Sprintf("2026-01-02T03:04:05Z INFO auth: GET https://api.example.com/v1/items/%d status=200 trace=%s\n", n, drawn(random, hexDigits, 32))
		}},
		{"JSON", func(n int) string {
			return fmt.Sprintf(`{"id":%d,"key":"item-%d","author":"someone","max_tokens":4096,"tags":["a","b"]},`, n, n)
		}},
		{"JSON-in-JSON", func(n int) string {
			return fmt.Sprintf(`{"log":"{\"level\":\"info\",\"msg\":\"request served\",\"id\":%d}\n","stream":"stdout"}`+"\n", n)
		}},
		{"commands", func(n int) string {
			return fmt.Sprintf(`{"id":%d,"command":"find . -name \"*.log\" -print0 | xargs -0 grep -c \"user\""}`+"\n", n)
		}},
		{"coloured", repeat("\x1b[32mINFO\x1b[0m \x1b[2mserver\x1b[0m: " + sentence + "\n")},
		{"base64", func(int) string { return drawn(random, alphanumeric+"+/", 76) + "\n" }},
		{"dense", func(n int) string {
			return fmt.Sprintf("SERVICE_%d_PASSWORD=%s\nSERVICE_%[1]d_HOST=db.internal\n", n, drawn(seeded(uint64(n%1000)), alphanumeric, 32))
		}},
		// The rest are no real text. Each works one rule as hard as it can, to show that the scan stays linear.
		{"shared-prefix", func(n int) string { return fmt.Sprintf("https://h/?token=common-beginning-%d,", n) }},
		{"one-word", repeat("a")},
		{"names", repeat("password=")},
		{"stems", repeat("key")},
		{"prefixes", repeat("sk-a-eyJ-")},
		{"urls", repeat("://a:b")},
		{"flags", repeat(" -p -u ")},
		{"bearers", repeat("authorization:")},
		{"records", repeat(`"name":"password",`)},
		{"kinds", repeat("kind: Secret\n")},
		{"nested-kinds", repeat(`{"kind":"Secret","a":`)},
		{"headings", repeat("user,password\n")},
		{"blocks", repeat("password: <<END\n")},
		{"calls", repeat(`login("`)},
		{"escapes", repeat(`\\\\%25&amp;`)},
		{"headers", repeat(armour("BEGIN") + "\n" + armour("END") + "\n")},
	} {
		b.Run(shape.name, func(b *testing.B) {
			var text strings.Builder
			for n := 0; text.Len() < size; n++ {
				text.WriteString(shape.line(n))
			}
			b.SetBytes(int64(text.Len()))
			for b.Loop() {
				busyMasker(b).Mask(text.String())
			}
		})
	}
}

func BenchmarkStreams(b *testing.B) {
	masker, text := busyMasker(b), strings.Repeat(sentence, 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		masking, restoring := masker.Masking(), masker.Restoring()
		for at := 0; at < len(text); at += 4 {
			restoring.Write(masking.Write(text[at : at+4]))
		}
	}
}

func BenchmarkAnchorTable(b *testing.B) {
	for b.Loop() {
		newAnchorTable(allAnchors())
	}
}
