//go:build unix

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"nacre/internal/config"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// released holds what the release 1beae8f wrote: its state folder, a config as its set-up saved it,
// and its own export of each session. None of it may be edited to make a test pass.
const released = "testdata/1beae8f"

func readReleased(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join(released, name))
	want.NoError(t, err)
	return string(data)
}

// upgraded returns a machine with the release's state, last used a year ago.
func upgraded(t *testing.T, replies ...fakellm.Reply) *machine {
	m := newMachine(t, replies...)
	state := filepath.Join(m.home, "state")
	want.NoError(t, os.CopyFS(state, os.DirFS(filepath.Join(released, "state"))))
	lastUse := time.Now().AddDate(-1, 0, 0)
	want.NoError(t, filepath.WalkDir(state, func(path string, _ fs.DirEntry, _ error) error {
		return os.Chtimes(path, lastUse, lastUse)
	}))
	return m
}

func TestReleasedSessionsOpenWhole(t *testing.T) {
	m := upgraded(t)
	exports, err := os.ReadDir(filepath.Join(released, "exports"))
	want.NoError(t, err)
	want.Equal(t, len(exports), 5)
	listed := m.run("sessions")
	want.Equal(t, listed.stderr, "")
	for _, export := range want.Each(t, exports) {
		id := strings.TrimSuffix(export.Name(), ".json")
		want.Contains(t, listed.stdout, id)
		expected := result{stdout: readReleased(t, "exports/"+export.Name())}
		want.Equal(t, m.run("sessions", "export", id, "--format", "json"), expected)
	}
}

func TestAReleasedConversationGoesOnWithItsSecret(t *testing.T) {
	m := upgraded(t, says("ok"))
	m.write("settings", awkwardFile)
	want.Equal(t, m.run("-c", "more"), result{stdout: "ok\n"})
	want.Contains(t, m.sent(1), "six times seven", "data:image/png", `"name":"calculator"`, "It is 42.")

	// The same key gives the same placeholder, so an old one can be restored.
	earlier := regexp.MustCompile(`The password is \w+`).FindString(m.sent(1))
	m.server.Script(says(earlier))
	want.Equal(t, m.run("-c", "-f", "settings", "again").stdout, "The password is "+awkwardPassword+"\n")
}

func TestReleasedHistoryAndChoicesAreKept(t *testing.T) {
	m := upgraded(t, says("ok"))
	s := m.start().atPrompt().shows("thinking shown · tools off")
	for _, line := range []string{"/save pets", "/retry", "about cats", "hello", "/role shell"} {
		s.press(up).endsWith("› " + line)
	}
	s.press(ctrlC).atPrompt().press("/load pets\r").expect("Better.").atPrompt().shows("you (shell) ›").leave()
	m.start("do").expect("do ", "› ").press(up + up).endsWith("print a word").press(ctrlC)
}

func TestReleasedConsentStands(t *testing.T) {
	u := newShellUser(upgraded(t, offers("true")), "bash")
	u.relayingOllama()
	u.env = append(u.env, "NACRE_PROVIDER=ollama", "NACRE_MODEL=mine")
	want.Lacks(t, u.assisted().enter(fails).replies("n").quit(), "Allow")
	want.Contains(t, u.sent(1), "jammed")
}

func TestEverySettingOfAReleasedConfigTakesEffect(t *testing.T) {
	m := newMachine(t, says("ok"))
	text := readReleased(t, "config.toml")
	load := func(lines []string) (*config.Config, error) {
		m.write(m.configPath(), strings.Join(lines, "\n"))
		return config.Load(m.env, "")
	}
	lines := strings.Split(text, "\n")
	whole, err := load(lines)
	want.NoError(t, err)
	for i, line := range lines {
		if !strings.Contains(line, " = ") || line == "version = 1" || line == "enhance = false" { // now the default
			continue
		}
		without, err := load(slices.Delete(slices.Clone(lines), i, i+1))
		if err == nil && reflect.DeepEqual(without.Settings, whole.Settings) {
			t.Errorf("%s changes nothing", line)
		}
	}

	m.write(m.configPath(), regexp.MustCompile(`http://127\.0\.0\.1:\d+`).ReplaceAllString(text, m.server.URL))
	want.Equal(t, m.run("hi"), result{stdout: "ok\n"})
	want.Contains(t, m.sent(1), "Be brief.", `"temperature":0.5`, `"top_p":0.9`, "2000")
	want.Equal(t, m.server.Chats()[0].Header.Get("Authorization"), "Bearer sk-test-fedcba9876543210")
}

func TestAReleasedAttachmentStillGuardsFetching(t *testing.T) {
	m := upgraded(t)
	// Without the image, only the text's tag shows that the conversation holds local data.
	path := filepath.Join(m.home, "state", "sessions", "20270102-173710-ithlfxcm.jsonl")
	image := regexp.MustCompile(`\{"kind":"image".*?\}\},`)
	saved := readReleased(t, "state/sessions/"+filepath.Base(path))
	want.Equal(t, image.MatchString(saved), true)
	m.write(path, image.ReplaceAllString(saved, ""))

	m.server.Script(calls("fetch_url", `{"url":"`+m.server.URL+`/made-up"}`), says("ok"))
	want.Contains(t, m.run("-c", "--tools", "more").stderr, "fetch_url was not run", "your local data")
}
