//go:build unix

package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestWhatATypedLineGets(t *testing.T) {
	const noCheckpoint = -1
	type expected struct {
		files     int
		shortfall Shortfall
	}
	for line, outcome := range map[string]expected{
		"bash ls; make":                           {noCheckpoint, NoShortfall},
		"bash ssh box rm -r d; docker rm a":       {noCheckpoint, NoShortfall},
		"bash git commit -m 'rm a'":               {noCheckpoint, NoShortfall},
		"bash echo more >> large":                 {noCheckpoint, NoShortfall},
		"bash make > a":                           {1, NoShortfall},
		"bash echo more | tee -a a large":         {1, NoShortfall},
		"bash rm -r d && make":                    {2, NoShortfall},
		"bash rsync -a --delete elsewhere/ d/":    {2, NoShortfall},
		"bash rm large":                           {1, NoShortfall},
		"bash echo > large":                       {0, NotAllCovered},
		"bash rm -r ~":                            {0, NotAllCovered},
		"bash shred a; rm a":                      {noCheckpoint, NoShortfall},
		"bash srm -r d; rm a":                     {1, NoShortfall},
		"bash shred d/b; rm -r d":                 {noCheckpoint, NotAllCovered},
		"bash shred $(cat list); rm a":            {noCheckpoint, NoShortfall},
		"zsh rm d/*(.); echo >! a":                {3, NoShortfall},
		"fish for f in d/*; sed -i s/x// $f; end": {2, NoShortfall},
		"fish for f in d/*; shred $f; end":        {noCheckpoint, NoShortfall},
	} {
		t.Run(line, func(t *testing.T) {
			f := newFixture(t)
			for _, name := range []string{"a", "d/b", "d/c", "large"} {
				f.write(name, "text")
			}
			if strings.Contains(line, "large") {
				f.write("large", strings.Repeat("x", largeFile))
			}
			var source string
			f.workspace.Shell.Name, source, _ = strings.Cut(line, " ")
			protection, err := f.gate().Protect(t.Context(), Typed{Text: source, Source: source})
			want.NoError(t, err)
			got := expected{noCheckpoint, protection.Shortfall}
			if protection.IsOpen() {
				got.files = protection.Coverage.Files
			}
			want.Equal(t, got, outcome)
			want.Equal(t, len(f.shortfalls)+len(f.questions), 0)
			protection.Abandon()
		})
	}
}

func TestWhatATypedLineLeavesOutStaysInTheRecord(t *testing.T) {
	for source, left := range want.Cases(t, map[string]string{
		"rm a; echo more >> large": "large", "shred d/b; rm -r a d": "d",
	}) {
		f := newFixture(t)
		f.write("a", "text")
		f.write("d/b", "text")
		f.write("large", strings.Repeat("x", largeFile))
		protection, err := f.gate().Protect(t.Context(), Typed{Text: source, Source: source})
		want.NoError(t, err)
		want.NoError(t, os.Remove(filepath.Join(f.workspace.Dir, "a")))
		gaps := protection.Finish(t.Context(), 0).Record.Gaps
		want.Equal(t, len(gaps), 1)
		want.Equal(t, filepath.Base(gaps[0].Path), left)
	}
}
