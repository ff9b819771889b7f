//go:build unix

package checkpoint

import (
	"testing"
	"time"

	"nacre/internal/testkit/want"
)

func (s *scratch) finish(c *Checkpoint) string {
	record, err := c.Finish(s.Context(), 0)
	want.NoError(s, err)
	return record.ID
}

func TestOfTwoCommandsAtOnceEachUndoesItsOwn(t *testing.T) {
	type command struct {
		text  string
		scope func(*scratch) Scope
	}
	watched := func(text string) command { return command{text, (*scratch).watch} }
	named := command{"other", func(s *scratch) Scope { return s.targets("b") }}
	for name, pair := range map[string][2]command{
		"one names its file":        {watched("make"), named},
		"each mentions its file":    {watched("frob --out=a"), watched("frob 'b'")},
		"their scripts mention one": {watched("sh one.sh"), watched("./two.sh")},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScratch(t, "echo 'date > a' > one.sh; echo 'date >b' > two.sh")
			first, second := s.begin(pair[0].scope(s), pair[0].text), s.begin(pair[1].scope(s), pair[1].text)
			s.bash("touch a b")
			firstID := s.finish(first)
			want.Equal(t, s.describe(s.plan(firstID).Steps), "remove a (incidental)") // with the other still running
			secondID := s.finish(second)
			want.Equal(t, s.plan(firstID).Others, []string{secondID})
			s.undo(firstID)
			want.Equal(t, s.bash("ls"), "b\none.sh\ntwo.sh\n")
			s.undo(secondID)
			want.Equal(t, s.bash("ls"), "one.sh\ntwo.sh\n")
		})
	}
}

func TestAShortCommandDuringALongOneOwnsWhatChangedInItsTime(t *testing.T) {
	s := newScratch(t, "echo 0 > both")
	long := s.begin(s.watch(), "serve")
	long.header.Started = long.header.Started.Add(-time.Hour)
	s.bash("touch early; echo 1 > both")
	age()
	short := s.begin(s.watch(), "make")
	s.bash("touch short; echo 2 > both")
	shortID := s.finish(short)
	s.bash("touch late")
	longID := s.finish(long)
	want.Equal(t, s.describe(s.plan(shortID).Steps), "restore both (incidental)\nremove short (incidental)")
	want.Equal(t, s.describe(s.plan(longID).Steps), "restore both (incidental): the command "+shortID+" ran at the same time, and may have made this change\n"+
		"remove early (incidental)\nremove late (incidental)")
}

func TestAChangeThatEitherCouldHaveMadeIsAConflict(t *testing.T) {
	s := newScratch(t, "")
	first, second := s.begin(s.watch(), "make"), s.begin(s.watch(), "make")
	for _, c := range []*Checkpoint{first, second} {
		c.header.Started = c.header.Started.Add(-time.Hour)
	}
	s.bash("touch out")
	firstID, secondID := s.finish(first), s.finish(second)
	want.Contains(t, s.describe(s.apply(firstID, nil).Left), "remove out", secondID+" ran at the same time")
}
