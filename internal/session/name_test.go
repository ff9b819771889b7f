package session

import (
	"os"
	"strings"
	"testing"
	"time"

	"nacre/internal/testkit/want"
)

func saved(t *testing.T, s Store, id string) []string {
	conversation, err := s.Read(id)
	want.NoError(t, err)
	return texts(conversation)
}

func TestNamesThatAreRefused(t *testing.T) {
	for _, name := range want.Each(t, []string{"", "..", "../a", "a/b", `a\b`, "/etc/a", ".hidden", "-rf", "a\nb", "a\x00", "C:a", newID(), strings.Repeat("a", 61)}) {
		want.Error(t, CheckName(name), "cannot be a session's name")
	}
	for _, name := range []string{"a", "c++ notes v1.2", "旅行", "2027"} {
		want.NoError(t, CheckName(name))
	}
}

func TestNamingMovesAnUnnamedSessionAndCopiesANamedOne(t *testing.T) {
	s, _ := newStore(t)
	w := s.New(Chat)
	defer w.Close()
	say(w, "one")
	want.NoError(t, w.Name("first"))
	say(w, "two")
	want.NoError(t, w.Name("second"))
	say(w, "three")
	want.Equal(t, s.IDs(), []string{"first", "second"})
	want.Equal(t, saved(t, s, "first"), []string{"user: one", "user: two"})
	want.Equal(t, saved(t, s, "second"), []string{"user: one", "user: two", "user: three"})
}

func TestASessionInUseIsNotReplacedDeletedOrExpired(t *testing.T) {
	s, _ := newStore(t)
	s.Lifetime = time.Hour
	named, unnamed := s.New(Chat), s.New(Chat)
	defer named.Close()
	say(named, "mine")
	want.NoError(t, named.Name("busy"))
	say(unnamed, "other")
	want.Error(t, unnamed.Name("busy"), "another nacre is using")
	want.Error(t, s.Delete("busy"), "in use")
	want.NoError(t, os.Chtimes(s.path(unnamed.ID()), time.Time{}, time.Now().Add(-2*time.Hour)))
	s.Expire()
	want.Equal(t, len(s.IDs()), 2)
	unnamed.Close()
	s.Expire()
	want.Equal(t, s.IDs(), []string{"busy"})
}

func TestAChoiceAloneMakesNoSession(t *testing.T) {
	s, _ := newStore(t)
	w := s.New(Chat)
	w.Write(Entry{Type: Choice, Provider: "work"})
	w.Close()
	want.Equal(t, s.IDs(), nil)
}

func TestSavingFailsIfTheFileHasGone(t *testing.T) {
	s, _ := newStore(t)
	w := s.New(Chat)
	defer w.Close()
	say(w, "one")
	want.NoError(t, os.Remove(s.path(w.ID())))
	want.Error(t, w.Name("hollow"), "saving the session")
}

func TestWhenTheLastIsDeletedTheOneBeforeIsContinued(t *testing.T) {
	s, _ := newStore(t)
	var id string
	for _, text := range []string{"older", "newer"} {
		w := s.New(Ask)
		say(w, text)
		id = w.ID()
		w.Close()
	}
	want.NoError(t, s.Delete(id))
	w, conversation, err := s.Continue()
	want.NoError(t, err)
	w.Close()
	want.Equal(t, texts(conversation), []string{"user: older"})
}
