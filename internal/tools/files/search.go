package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"nacre/internal/base/amount"
	"nacre/internal/secret"
	"nacre/internal/tools"
)

const (
	// mostHits is how many matches a result shows.
	mostHits = 100
	// mostKinds is how many kinds of line are told apart among the matches in one file.
	mostKinds = 5000
	// searchTime is less than a tool's usual limit, so that a slow search still gives what it has found.
	searchTime = 45 * time.Second
)

type searchArguments struct {
	Pattern tools.Literal `json:"pattern"`
	Path    tools.Literal `json:"path,omitempty"`
}

func (r Reader) searchFiles() tools.Tool {
	const description = "Find and count the lines that match a regular expression, as path:line:text. " +
		"Masked secrets never match."
	return tools.Define(Searching, description, r.search,
		tools.Parameter{Name: "pattern", Description: "RE2 syntax; begin with (?i) to ignore case."},
		tools.Parameter{Name: "path", Description: "A file or folder; all if left out."})
}

// search is one call of search_files.
type search struct {
	Reader
	// asked is the model's expression. matcher has the secrets in place of any placeholders in it.
	asked   *regexp.Regexp
	matcher matcher

	text         strings.Builder
	left         int // tokens
	shown        int // lines
	matches      int
	files        int
	isIncomplete bool // there are matches that are neither shown nor stood for
}

func (r Reader) search(ctx context.Context, use *tools.Use, given searchArguments) (tools.Output, error) {
	use.NoteLocal()
	source := string(given.Pattern)
	if source == "" {
		return tools.Output{}, errors.New("the pattern is empty")
	}
	var notes []string
	asked, err := regexp.Compile(source)
	if err != nil {
		notes = append(notes, fmt.Sprintf("The pattern was taken as plain text: %v.", err))
		if asked, err = regexp.Compile(regexp.QuoteMeta(source)); err != nil {
			return tools.Output{}, err
		}
	}
	found, err := r.Scope.Find(ctx, use, string(given.Path))
	if err != nil {
		return tools.Output{}, err
	}
	s := &search{Reader: r, asked: asked, matcher: newMatcher(r.withSecrets(asked)), left: r.room()}
	stop, err := s.through(ctx, found)
	if err != nil {
		return tools.Output{}, err
	}
	if s.isIncomplete {
		notes = append(notes, "Not all are shown. Narrow the pattern or the path.")
	}
	heading := "No line matches"
	if s.matches > 0 {
		heading = amount.Of(s.matches, "matching line") + " in " + amount.Of(s.files, "file")
	}
	return tools.Text(strings.TrimSpace(heading + stop + "\n\n" + s.text.String() + strings.Join(notes, " "))), nil
}

// withSecrets lets a model look for a placeholder that it has seen.
func (r Reader) withSecrets(asked *regexp.Regexp) *regexp.Regexp {
	source := asked.String()
	for _, placeholder := range secret.Placeholders(source) {
		if value, known := r.Masker.Reveal(placeholder); known {
			source = strings.ReplaceAll(source, placeholder, "(?:"+placeholder+"|"+regexp.QuoteMeta(value)+")")
		}
	}
	if restored, err := regexp.Compile(source); err == nil {
		return restored
	}
	return asked
}

// through searches the files, many at a time. stop says why it did not reach their end, if it did not.
func (s *search) through(ctx context.Context, found Found) (stop string, _ error) {
	const together = 512
	scanning, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	var batch []File
	flush := func() error {
		results := make([]matches, len(batch))
		inParallel(scanning, len(batch), func(i int) { results[i] = s.scan(scanning, batch[i]) })
		for i, result := range results {
			// In a folder, what is not text or cannot be read is passed over.
			if result.err != nil && !found.IsFolder && scanning.Err() == nil {
				return result.err
			}
			if err := s.show(ctx, batch[i], result); err != nil && !found.IsFolder {
				return err
			}
		}
		batch = batch[:0]
		return context.Cause(ctx)
	}
	for file := range found.Files {
		if s.isFull() {
			s.isIncomplete = true
			return ", and more files that were not searched", nil
		}
		batch = append(batch, file)
		if len(batch) == together {
			if err := flush(); err != nil {
				return "", err
			}
		}
	}
	err := flush()
	if scanning.Err() != nil {
		stop = ", in the part that there was time to search; a pattern with a plain word in it is faster"
	}
	return stop, err
}

func (s *search) isFull() bool { return s.shown >= mostHits || s.left <= 0 }

// matches are those in one file.
type matches struct {
	count int
	first []hit // up to mostHits
	kinds kinds
	err   error
}

func (s *search) scan(ctx context.Context, file File) matches {
	d, err := file.open()
	if err != nil {
		return matches{err: err}
	}
	defer d.close()
	stretches := d.divide()
	parts := make([]matches, len(stretches))
	inParallel(ctx, len(parts), func(i int) {
		part := &parts[i]
		part.err = d.scan(ctx, stretches[i], func(lines string, at int64) {
			s.matcher.find(lines, func(shown string, index int) {
				found := hit{at + int64(index), len(shown)}
				part.count++
				if len(part.first) < mostHits {
					part.first = append(part.first, found)
				}
				part.kinds.add(shapeOf(shown), single(found), mostKinds)
			})
		})
	})
	all := parts[0]
	for _, part := range parts[1:] {
		all.count += part.count
		all.first = append(all.first, part.first...)
		all.kinds.join(&part.kinds, mostKinds)
		all.err = cmp.Or(all.err, part.err)
	}
	return all
}

// toShow returns the matches one by one, or, if they are too many and mostly alike, a line for each kind.
func (m matches) toShow(hits, tokens int) []kind {
	const tokensPerHit = 60
	hits = min(hits, max(tokens/tokensPerHit, 1))
	var list []kind
	if m.count <= hits || (len(m.kinds.inOrder)+m.kinds.others)*2 > m.count {
		for _, found := range m.first {
			list = append(list, single(found))
		}
		return list
	}
	for _, lines := range m.kinds.inOrder {
		list = append(list, *lines)
	}
	if len(list) > hits { // the commonest say what is usual, and the rarest what is not
		slices.SortStableFunc(list, func(a, b kind) int { return b.count - a.count })
		list = slices.Delete(list, hits/2, len(list)-(hits+1)/2)
		slices.SortFunc(list, func(a, b kind) int { return cmp.Compare(a.first.start, b.first.start) })
	}
	return list
}

func (s *search) show(ctx context.Context, file File, found matches) error {
	unshown, secrets := found.count, 0
	defer func() {
		s.matches += found.count - secrets
		s.files += min(found.count-secrets, 1)
		s.isIncomplete = s.isIncomplete || unshown > 0
	}()
	if found.count == 0 || s.isFull() {
		return nil
	}
	d, err := file.open()
	if err != nil {
		return err
	}
	defer d.close()
	for _, lines := range found.toShow(mostHits-s.shown, s.left) {
		if s.isFull() {
			break
		}
		line, err := d.pieceAt(ctx, s.Masker, min(lines.first.start, d.size), longestHit)
		if err != nil {
			return err
		}
		unshown -= lines.count
		// Whether a pattern matches inside a secret would tell the model a little of the secret each time.
		if line.isMasked && !s.asked.MatchString(line.text) {
			secrets += lines.count
			continue
		}
		text, err := d.describe(ctx, line, lines)
		if err != nil {
			return err
		}
		text = d.Name + ":" + text
		s.text.WriteString(text)
		s.left -= tokensOf(text)
		s.shown++
	}
	return nil
}

// describe returns a line after its number, and under it how many others it stands for.
func (d *document) describe(ctx context.Context, line piece, like kind) (string, error) {
	at, err := d.placeOf(ctx, line.start)
	text := fmt.Sprintf("%d:%s\n", at.line, line.clipped())
	if err != nil || like.count <= 1 {
		return text, err
	}
	note, err := d.repeats(ctx, like)
	return text + note, err
}

func (d *document) repeats(ctx context.Context, like kind) (string, error) {
	last, err := d.placeOf(ctx, min(like.last.start, d.size))
	const note = "[%d lines are like that but for numbers and ids; the last is line %d]\n"
	return fmt.Sprintf(note, like.count, last.line), err
}
