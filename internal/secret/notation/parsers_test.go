package notation

import (
	stdcsv "encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/joho/godotenv"
	realyaml "go.yaml.in/yaml/v3"

	"nacre/internal/testkit/need"
)

var awkwardValues = []string{
	"p#ss$word&1", "#lead", "a #b", "a: b", "it's", `say "hi"`, `back\slash\n`, "${HOME}",
	"$(echo x)`echo y`", "*star", "&amp;<b>", "50%+1/2@h?", "a,b]}", "0123456", "1e5", "null",
	"wow!!", "a;b|c", " edge ", "pässwörd€", "~/x", "two\nlines", `'"$\`, "]]>",
}

// parser returns the value that a document gives to p.
type parser func(t *testing.T, document string) (string, error)

// place is a template with the real parser that reads it.
type place struct {
	label, template string
	parse           parser
	// refusable has the characters for which a value may be refused. Any other must be spelt.
	refusable string
	// needsLabel is set if the template alone does not show its language.
	needsLabel bool
}

func decoding(unmarshal func([]byte, any) error) parser {
	return func(_ *testing.T, document string) (string, error) {
		var tree any
		if err := unmarshal([]byte(document), &tree); err != nil {
			return "", err
		}
		for {
			switch node := tree.(type) {
			case map[string]any:
				tree = node["p"]
			case []any:
				tree = node[0]
			case string:
				return node, nil
			default:
				return "", fmt.Errorf("%#v is no string", node)
			}
		}
	}
}

func readXML(_ *testing.T, document string) (string, error) {
	var root struct {
		Element   string `xml:"p"`
		Attribute string `xml:"p,attr"`
	}
	err := xml.Unmarshal([]byte(document), &root)
	return root.Element + root.Attribute, err
}

func readDotenv(_ *testing.T, document string) (string, error) {
	values, err := godotenv.Unmarshal(document)
	return values["P"], err
}

func readURL(_ *testing.T, document string) (string, error) {
	address, err := url.Parse(document)
	if err != nil {
		return "", err
	}
	password, _ := address.User.Password()
	return password + address.Query().Get("p"), nil
}

func readCSV(_ *testing.T, document string) (string, error) {
	record, err := stdcsv.NewReader(strings.NewReader(document)).Read()
	if len(record) != 3 {
		return "", errors.Join(err, fmt.Errorf("%d fields", len(record)))
	}
	return record[1], nil
}

// running gives a document to a program, between prologue and epilogue, and returns what that prints.
func running(program, prologue, epilogue string) parser {
	return func(t *testing.T, document string) (string, error) {
		command := exec.Command(need.Program(t, program))
		command.Dir = t.TempDir()
		command.Stdin = strings.NewReader(prologue + document + "\n" + epilogue + "\n")
		output, err := command.Output()
		return strings.TrimSuffix(string(output), "\n"), err
	}
}

func (outer parser) then(inner parser) parser {
	return func(t *testing.T, document string) (string, error) {
		embedded, err := outer(t, document)
		if err != nil {
			return "", err
		}
		return inner(t, embedded)
	}
}

func replacing(old, with string) parser {
	return func(_ *testing.T, text string) (string, error) { return strings.Replace(text, old, with, 1), nil }
}

func places() []place {
	readYAML := decoding(realyaml.Unmarshal)
	readJSON := decoding(json.Unmarshal)
	readTOML := decoding(toml.Unmarshal)
	readSQL := running("sqlite3", "CREATE TABLE t (p);", "SELECT p FROM t;")
	const printsP = `printf '%s\n' "$P"`
	const fakeClient = `client() { printf '%s\n' "$2"; }; `
	bash := running("bash", fakeClient, "")
	all := []place{
		{label: "yaml", template: "p: §", parse: readYAML},
		{label: "yaml", template: "a: 1\np:\n  p: § # note", parse: readYAML},
		{label: "yaml", template: "a: 1\nPassword: §", parse: replacing("Password", "p").then(readYAML)},
		{label: "sh", template: `P=§ printenv P`, parse: bash},
		{label: "sh", template: "client \\\n  -p §", parse: bash},
		{label: "yaml", template: "p:\n- §", parse: readYAML},
		{label: "yaml", template: "p:\n  §", parse: readYAML},
		{label: "yaml", template: `p: "§"`, parse: readYAML},
		{label: "yaml", template: "p: '§'", parse: readYAML},
		{label: "yaml", template: "p: {a: 1, p: §}", parse: readYAML},
		{label: "yaml", template: "p: [§, b]", parse: readYAML},
		{label: "yaml", template: "p:\n  - P=§", parse: readYAML.then(replacing("P=", "")), refusable: " \n"},
		{label: "yaml", template: "p: |-\n  x\n  §", parse: readYAML.then(replacing("x\n", ""))},
		{label: "yaml", template: "p: |\n  {\"p\": \"§\"}", parse: readYAML.then(readJSON)},
		{label: "yaml", template: "p: postgres://a:§@h/x", parse: readYAML.then(readURL)},
		{label: "json", template: `{"a": "it's", "p": "§"}`, parse: readJSON},
		{label: "json", template: "[\n  \"§\"\n]", parse: readJSON},
		{label: "json", template: `{"p": "{\"p\":\"§\"}"}`, parse: readJSON.then(readJSON)},
		{label: "toml", template: "[p]\np = \"§\"", parse: readTOML, refusable: "{"},
		{label: "toml", template: "p = '§'", parse: readTOML},
		{label: "xml", template: "<c>\n  <p>§</p>\n</c>", parse: readXML},
		{label: "xml", template: "<c a=\"1\"\n   p=\"§\"/>", parse: readXML},
		{label: "xml", template: "<c p='§'/>", parse: readXML},
		{label: "xml", template: "<c><p><![CDATA[§]]></p></c>", parse: readXML, refusable: "]"},
		{label: "csv", template: "a,§,c", parse: readCSV},
		{template: "postgres://a:§@h/x", parse: readURL},
		{template: "https://h/?a=1&p=§&b=2", parse: readURL},
		{label: "sql", template: "INSERT INTO t VALUES ('§');", parse: readSQL, refusable: `\`},
		{label: "sql", template: "insert into t\nvalues\n('§');", parse: readSQL, refusable: `\`},
		{label: "python", template: `p = str("§")`, parse: running("python3", "", "print(p)"), refusable: "{"},
		{label: "python", template: `p = '§'`, parse: running("python3", "", "print(p)"), refusable: "\n"},
		{label: "fish", template: `set P "§"`, parse: running("fish", "", printsP), refusable: "\n", needsLabel: true},
		{label: "sh", template: `P="$(client -p "§")"`, parse: running("bash", fakeClient, printsP), needsLabel: true},
		{label: "sh", template: "# don't\nclient -p \\\n  §", parse: bash},
		{label: "sh", template: `client -d '{"p":"§"}'`, parse: bash.then(readJSON)},
		{label: "sh", template: "client -d '{\n  \"p\": \"§\"\n}'", parse: bash.then(readJSON)},
		{label: "sh", template: `client -d "{\"p\":\"§\"}"`, parse: bash.then(readJSON)},
		{label: "sh", template: `client -u https://a:§@h/`, parse: bash.then(readURL)},
		{label: "sh", template: `client -e "INSERT INTO t VALUES ('§');"`, parse: bash.then(readSQL), refusable: `\`},
		{label: "sh", template: "cat <<EOF\np: §\nEOF", parse: bash.then(readYAML)},
		{label: "sh", template: "cat > c.xml <<'EOF'\n<c><p>§</p></c>\nEOF\ncat c.xml", parse: bash.then(readXML)},
		{label: "sh", template: `echo "p: §" > c.yml; cat c.yml`, parse: bash.then(readYAML), refusable: "\\\"\n"},
	}
	for _, template := range []string{"P=§", `P="§"`, "P='§'"} {
		for _, reader := range []parser{readDotenv, running("sh", "", printsP)} {
			all = append(all, place{label: "env", template: template, parse: reader, refusable: `'{`})
		}
		for _, shell := range []string{"sh", "bash", "zsh"} {
			all = append(all, place{label: "sh", template: "export " + template, parse: running(shell, "", printsP)})
		}
	}
	return all
}

func TestRealParsersReadBackTheValue(t *testing.T) {
	for _, p := range places() {
		t.Run(p.label+" "+p.template, func(t *testing.T) {
			t.Parallel()
			openings := []string{"Here's the file:\n\n```" + p.label + "\n", ""}
			if p.needsLabel {
				openings = openings[:1]
			}
			for _, value := range awkwardValues {
				checked := map[string]bool{}
				for _, opening := range openings {
					text, possible := filled(opening+p.template, value)
					document := strings.TrimPrefix(text, opening)
					mayBeInterpolated := opening == "" && strings.Contains(value, "${")
					if !possible && !strings.ContainsAny(value, p.refusable) && !mayBeInterpolated {
						t.Errorf("%q was refused after %q", value, opening)
					}
					if !possible || checked[document] {
						continue
					}
					checked[document] = true
					if got, err := p.parse(t, document); err != nil || got != value {
						t.Errorf("%q was written as %q, which reads as %q (%v)", value, document, got, err)
					}
				}
			}
		})
	}
}
