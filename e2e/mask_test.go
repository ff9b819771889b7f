//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

const (
	dbPassword = "Tr0ub4dor-3x"
	tokenBody  = "q0YQGqFl0UwHuNuu62Cgd" + "OxKjW9dxuzM4aNz"
	dotEnv     = "DATABASE_URL=postgres://app:" + dbPassword + "@db.internal:5432/x\nCI=ghp_" + tokenBody + "\nADMIN_PASSWORD=letmein\nPORT=8080\n"
)

func lacksDotEnv(t *testing.T, text string) {
	t.Helper()
	want.Lacks(t, text, dbPassword, tokenBody, "letmein")
}

// maskedDotEnv finds how dotEnv looks to this machine's model, and gives the machine a new model
// with the replies that script makes from that.
func (m *machine) maskedDotEnv(script func(masked string) []fakellm.Reply) {
	m.pipe(strings.NewReader(dotEnv))
	masked := regexp.MustCompile(`DATABASE_URL.*PORT=8080`).FindString(m.sent(1))
	m.server = fakellm.New(m.t, script(strings.ReplaceAll(masked, `\n`, "\n")+"\n")...)
	m.configure("")
}

func TestARewrittenFileIsWhole(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.maskedDotEnv(func(masked string) []fakellm.Reply { return []fakellm.Reply{says(masked)} })
	r := m.pipe(strings.NewReader(dotEnv), "--log-file", "log", "tidy it")
	want.Equal(t, [2]string{r.stdout, r.stderr}, [2]string{dotEnv, "nacre: masked 3 secrets; the model sees only placeholders (--no-mask to send)\n" +
		"nacre: put 3 secrets back into the answer (--no-restore keeps them out)\n"})

	m.run("-c", "again").fails(t, 1, "placeholder")
	m.write("settings", dotEnv)
	want.Equal(t, m.run("-c", "-f", "settings", "again").stdout, dotEnv)
	lacksDotEnv(t, m.sent(1)+m.sent(2)+m.sent(3)+m.stored()+m.read("log"))
}

func TestCatDotEnvAndThenAQuestion(t *testing.T) {
	m := newMachine(t, offers("cat .env"), says("Port 8080."), says("Yes."))
	m.write(".env", dotEnv)
	s := m.chat().say("show it")
	s.press("/run\r").answer(runIt, "y").then("masked 3 secrets")
	s.say("is "+dbPassword+" strong", "masked 1 secret;", "Port 8080.").say("sure", "Yes.")
	want.Equal(t, strings.Count(s.shown(), "masked"), 2)
	s.leave()
	want.Contains(t, m.sent(2), "PORT=8080")
	lacksDotEnv(t, m.sent(2)+m.sent(3)+m.stored())
}

func TestVariablesAndLiveContextAreMaskedAndCounted(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.env = append(m.env, "DEPLOY_SECRET=correcthorse")
	m.write(filepath.Join(m.home, ".env"), "BACKUP_PASSWORD=batterystaple\n")
	m.liveRole()
	want.Contains(t, m.run("-r", "live", "try correcthorse or batterystaple").stderr, "masked 5 secrets")
	want.Lacks(t, m.sent(1)+m.stored(), "correcthorse", "batterystaple")
	lacksDotEnv(t, m.sent(1)+m.stored())
}

// liveRole makes a role called live whose context is dotEnv.
func (m *machine) liveRole() {
	m.write(".env", dotEnv)
	want.NoError(m.t, os.Mkdir(filepath.Join(m.home, "roles"), 0o700))
	m.write(filepath.Join(m.home, "roles", "live.md"), "Help.\n\n```context\ncat .env\n```\n")
}

func TestNoMaskSendsSecretsAndStoresNone(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Text: dotEnv, Reasoning: dotEnv})
	m.liveRole()
	for n, r := range want.Each(t, []result{m.run("--no-mask", "-r", "live", "tidy it"), m.pipe(strings.NewReader(dotEnv), "--no-mask", "tidy it")}) {
		want.Equal(t, r, result{stdout: dotEnv})
		want.Contains(t, m.sent(n+1), dbPassword, tokenBody, "letmein")
	}
	lacksDotEnv(t, m.stored())
}

func TestNoMaskCannotEndATask(t *testing.T) {
	m := newMachine(t, offers("true"))
	m.run("do", "--print", "use", heldKey, "--no-mask")
	want.Lacks(t, m.sent(1), heldKey)
}

func TestWhatTheModelMakesUpIsLeftAlone(t *testing.T) {
	const command = "export DB_PASSWORD=changeme123; echo postgres://user:pass@host"
	m := newMachine(t, offers(command))
	want.Equal(t, m.run("do", "--print", "it").stdout, command+"\n")
	want.Contains(t, m.run("how").stdout, command)

	s := m.chat("-c")
	s.press("/run\r").answer(runIt, "y").then("goes to the model").say("and now")
	want.Equal(t, strings.Count(m.sent(3), command), 2)
	want.Lacks(t, m.sent(3)+m.stored()+s.shown(), "NACRE_SECRET_", "masked")
}

func TestARestatedTaskIsAnnouncedOnce(t *testing.T) {
	m := newMachine(t, says("Log in."), offers("true"))
	s := m.start("do", "--enhance", "--dry-run", "log in with PASSWORD="+dbPassword)
	s.expect("Is that right?", "› ").press("\r").exits(0)
	want.Equal(t, strings.Count(s.shown(), "masked 1 secret"), 1)
	lacksDotEnv(t, m.sent(1)+m.sent(2)+m.stored())
}
