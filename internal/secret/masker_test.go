package secret

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"nacre/internal/testkit/want"
)

func holding(keyPath string, values ...string) *Masker {
	masker := NewMasker(keyPath, false)
	masker.Hold(values...)
	return masker
}

func TestMaskAndRestore(t *testing.T) {
	keyPath := filepath.Join(t.TempDir(), "key")
	masker := holding(keyPath, "sk-inner-value", "sk-inner-value-and-more", "sk-1234", "ollama", "anything")
	want.Equal(t, masker.Mask("ask ollama anything"), "ask ollama anything")
	if _, err := os.Stat(keyPath); err == nil {
		t.Error("the hash key was made before it was needed")
	}

	const text = "A=sk-inner-value-and-more B='sk-inner-value' C=sk-1234"
	masked := masker.Mask(text)
	want.Lacks(t, masked, "sk-", "and-more")
	want.Equal(t, len(Placeholders(masked)), 3)
	want.Equal(t, masker.Restore(masked), text)

	placeholder := masker.Mask("sk-1234")
	want.Equal(t, holding(keyPath, "sk-1234").Mask("sk-1234"), placeholder)
	want.Lacks(t, holding(keyPath+"2", "sk-1234").Mask("sk-1234"), placeholder)
	want.Equal(t, holding(keyPath).Restore(placeholder), placeholder)
	want.Equal(t, masker.Restore("[x](https://example.com/?k="+placeholder+") "+placeholder), "[x](https://example.com/?k="+placeholder+") sk-1234")
}

func TestStreamsDoNotDependOnWhereTheyAreCut(t *testing.T) {
	masker := holding(filepath.Join(t.TempDir(), "key"), "sk-first-ends-with-gs", "gsk-second-key")
	const plain = "sk-first-ends-with-gs, gsk-second-key http://h/gsk-second-key\nNACRE_ gsk-second-keygsk-sec"
	masked := masker.Mask(plain)
	streamed := func(stream *Stream, text string, size int) string {
		var out strings.Builder
		for ; len(text) > size; text = text[size:] {
			out.WriteString(stream.Write(text[:size]))
		}
		return out.String() + stream.Write(text) + stream.Flush()
	}
	for size := 1; size <= len(masked); size++ {
		want.Equal(t, streamed(masker.Masking(), plain, size), masked)
		want.Equal(t, streamed(masker.Restoring(), masked, size), masker.Restore(masked))
	}
}

func TestADistinctiveValueIsMaskedEverywhereAndAWeakOneInItsPlace(t *testing.T) {
	masker := fresh(t)
	want.Equal(t, marked(masker.Mask("try Tr0ub4dor3x\nPASSWORD=Tr0ub4dor3x\npostgres://postgres:postgres@db")), "try §\nPASSWORD=§\npostgres://postgres:§@db")
	want.Equal(t, marked(masker.Mask("postgres refused xTr0ub4dor3xx")), "postgres refused x§x")
}

func TestALongResultIsMaskedAgainWithWhatWasLearntSince(t *testing.T) {
	masker := fresh(t)
	text := strings.Repeat(sentence, 100) + "Tr0ub4dor3x"
	want.Equal(t, masker.Mask(text), text)
	masker.Mask("PASSWORD=Tr0ub4dor3x")
	want.Lacks(t, masker.Mask(text), "Tr0ub4dor3x")
}

func TestVariablesAreHeldByTheirNames(t *testing.T) {
	for variable, held := range map[string]bool{
		"MY_SECRET=correcthorse": true, "CI_JOB_TOKEN=abcdefgh": true, "db_pass=12345678": true, "STRIPE_KEY=abcd1234": true, "npm_config__authToken=abcd-efgh": true,
		"DB_PASS=short1": false, "PWD=workshop": false, "SSH_AUTH_SOCK=agent.1234": false, "TOKEN_FILE=token1.txt": false, "SORT_KEY=created_at": false,
		"GOOGLE_APPLICATION_CREDENTIALS=/etc/app/sa1.json": false, "POSTGRES_PASSWORD=postgres": false, "GIT_AUTHOR_NAME=someone12": false, "SSH_ASKPASS=ksshaskpass5": false,
	} {
		masker := fresh(t)
		name, value, _ := strings.Cut(variable, "=")
		if masker.HoldVariable(name, value); (masker.Mask(value) != value) != held {
			t.Errorf("%s: held is not %v", variable, held)
		}
	}
}

func TestWhatTheModelInventsIsNoSecret(t *testing.T) {
	for _, pattern := range want.Each(t, settings) {
		masker, reply := fresh(t), strings.ReplaceAll(pattern, "§", "changeme123")
		want.Equal(t, masker.MaskReply("Try this:\n```\n"+reply+"\n```"), "Try this:\n```\n"+reply+"\n```")
		want.Equal(t, masker.Mask(reply), reply)
	}
}

func TestAGuessDoesNotUnmaskTheUsersSecret(t *testing.T) {
	masker := fresh(t)
	masker.MaskReply("Try `mysql -u root -pchangeme123`.")
	want.Equal(t, marked(masker.Mask("SMTP_PASSWORD=changeme123")), "SMTP_PASSWORD=§")
}

func TestASecretThatIsMovedIntoJSONIsEscaped(t *testing.T) {
	for found, inJSON := range want.Cases(t, map[string]string{
		`PASSWORD='a"b\n1'`:       `a\"b\\n1`,
		`{"password": "a\"b\\1"}`: `a\"b\\1`,
		"PASSWORD=hunter2":        "hunter2",
	}) {
		masker := fresh(t)
		masked := masker.Mask(found)
		want.Equal(t, masker.Restore(masked), found)
		for _, pattern := range want.Each(t, []string{`{"a": "§"}`, `{"a":"user:§"}`, `["§", "§"]`}) {
			moved := strings.ReplaceAll(pattern, "§", Placeholders(masked)[0])
			want.Equal(t, inPieces(masker.Restoring(), moved, func() int { return 1 }), strings.ReplaceAll(pattern, "§", inJSON))
		}
	}
}

func TestATokenInAReplyIsMaskedAndShown(t *testing.T) {
	random := seeded(1)
	body, key := drawn(random, alphanumeric, 36), privateKey(random, "\n")
	reply := "https://h/?k=ghp_" + body + "\n" + key + "\nThat is all."
	masker := fresh(t)
	streamed := inPieces(masker.Masking(), reply, func() int { return 3 })
	want.Equal(t, marked(streamed), "https://h/?k=ghp_§\n"+armour("BEGIN EC")+"\n§\n"+armour("END EC")+"\nThat is all.")
	want.Equal(t, masker.MaskReply(reply), streamed)
	want.Equal(t, masker.Restore(streamed), reply)
}

func TestOrdinaryTextIsNotHeldBack(t *testing.T) {
	masker := fresh(t)
	masking, restoring := masker.Masking(), masker.Restoring()
	for _, piece := range want.Each(t, strings.Split("A sketch of github, a password=abc123 and https://h/x: eyes pass.\n", "")) {
		want.Equal(t, restoring.Write(masking.Write(piece)), piece)
	}
}

func TestAHugeTokenIsStreamed(t *testing.T) {
	text := "sk-" + drawn(seeded(1), alphanumeric, 100_000) + " and on"
	want.Equal(t, marked(inPieces(fresh(t).Masking(), text, func() int { return 50 })), "sk-§ and on")
}

func TestFirstRunsAgreeOnTheKey(t *testing.T) {
	folder := t.TempDir()
	placeholders := make([]string, 16)
	var running sync.WaitGroup
	for i := range placeholders {
		running.Go(func() { placeholders[i] = holding(filepath.Join(folder, "key"), "sk-1234").Mask("sk-1234") })
	}
	running.Wait()
	want.Equal(t, len(slices.Compact(placeholders)), 1)
	files, err := os.ReadDir(folder)
	want.NoError(t, err)
	want.Equal(t, len(files), 1)
}
