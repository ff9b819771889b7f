//go:build linux

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"nacre/internal/testkit/want"
)

const crowd = 20

func together(work func(i int)) {
	var all sync.WaitGroup
	for i := range crowd {
		all.Go(func() { work(i) })
	}
	all.Wait()
}

func TestManyProcessesShareTheSessionsAndTheMaskKey(t *testing.T) {
	m := newMachine(t, says("ok"))
	together(func(i int) {
		want.Equal(t, m.run(fmt.Sprintf("first%d: %s", i, heldKey)).stdout, "ok\n")
		r := m.run("-c", fmt.Sprintf("second%d: more", i))
		want.Equal(t, r.stdout, "ok\n")
		want.Lacks(t, r.stderr, "damaged", notSaved)
	})
	var placeholders []string
	for _, request := range m.server.Chats() {
		placeholders = append(placeholders, regexp.MustCompile(`NACRE_SECRET_[0-9a-zA-Z]{6,}`).FindAllString(request.Body, -1)...)
	}
	want.Equal(t, len(placeholders) >= crowd, true)
	want.Equal(t, len(slices.Compact(placeholders)), 1)

	stored := m.stored()
	for i := range crowd {
		want.Contains(t, stored, fmt.Sprintf("first%d:", i), fmt.Sprintf("second%d:", i))
	}
	want.Equal(t, strings.Count(m.run("sessions").stdout, "\n"), len(m.sessionFiles()))
}

func TestManyProcessesRunAndUndo(t *testing.T) {
	m := offline(t)
	together(func(i int) {
		own := *m
		own.dir = m.scratch.folder()
		own.write("shared", "the same content")
		own.write("own", fmt.Sprint(i))
		r := own.run("run", "rm shared own")
		_, id, _ := strings.Cut(r.stderr, "`nacre undo ")
		id, _, _ = strings.Cut(id, "`")
		if undone := own.run("undo", "--yes", id); id == "" || undone.status != 0 {
			t.Errorf("%+v, and then %+v", r, undone)
		}
		want.Equal(t, own.read("shared")+own.read("own"), fmt.Sprint("the same content", i))
	})
}

func TestManyChatsShareAHistoryThatIsDueForTrimming(t *testing.T) {
	m := newMachine(t)
	m.skipQuestions()
	path := m.home + "/state/history/chat.jsonl"
	want.NoError(t, os.MkdirAll(m.home+"/state/history", 0o700))
	m.write(path, strings.Repeat(`{"version":1,"text":"old"}`+"\n", 2000))
	var chats []*terminal
	for range crowd {
		chats = append(chats, m.start())
	}
	for _, s := range chats {
		s.expect("you ›")
	}
	for i, s := range chats {
		s.press(fmt.Sprintf("/line%d.\r/quit\r", i))
	}
	for _, s := range chats {
		s.exits(0)
	}
	for i := range crowd {
		want.Contains(t, m.read(path), fmt.Sprintf("/line%d.", i))
	}
	want.Equal(t, strings.Count(m.read(path), "old") < 2000, true)
}
