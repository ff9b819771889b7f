package files

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"nacre/internal/base/amount"
)

const (
	// fewFiles is how many get their size, their first lines and their last in a digest.
	fewFiles = 8
	// mostPassages bounds the masking that a digest costs.
	mostPassages = 300
	// mostOutlined is the size above which an outline rests on a sample, so that it causes no wait.
	mostOutlined = 128 << 20
)

// Outline describes the files in the scope, in about r.Tokens. Of a few files it shows the ends, and the
// headings or the kinds of log line, those that bear on question first. Of many it shows the names and the README.
func (r Reader) Outline(ctx context.Context, question string) (string, error) {
	d, err := r.newDigest(ctx, question)
	if err != nil {
		return "", err
	}
	defer d.close()
	if len(d.files) <= fewFiles {
		return d.write(ctx)
	}
	var names []string
	for _, file := range d.files {
		names = append(names, file.Name)
	}
	listing := Listing(names, d.left*2/3)
	d.left -= tokensOf(listing)
	for _, readme := range d.readme(d.left) {
		_ = d.take(ctx, readme) // the names will do
	}
	return listing + "\n" + d.text(), context.Cause(ctx)
}

// Passages returns the parts of the files in the scope that best answer question, in about r.Tokens. It reads
// every line. The lines of a log that are alike are shown once, with their number.
func (r Reader) Passages(ctx context.Context, question string) (string, error) {
	d, err := r.newDigest(ctx, question)
	if err != nil {
		return "", err
	}
	defer d.close()
	d.isThorough = true
	return d.write(ctx)
}

// digest is the choosing of passages.
type digest struct {
	Reader
	files []File
	query query
	// isThorough is set if every line is read, and passages have the lines around them.
	isThorough bool

	open     map[int]*document
	counted  frequencies
	headings map[int]string
	chosen   []passage
	left     int // tokens
}

// passage is a stretch of a file as it is shown.
type passage struct {
	file int
	stretch
	text string
}

func (r Reader) newDigest(ctx context.Context, question string) (*digest, error) {
	found, err := r.Scope.Find(ctx, nil, "")
	if err != nil {
		return nil, err
	}
	d := &digest{Reader: r, left: r.room(), open: map[int]*document{}, headings: map[int]string{}}
	d.query = newQuery(question)
	d.files = slices.DeleteFunc(slices.Collect(found.Files), func(file File) bool { return file.fault != nil })
	return d, nil
}

func (d *digest) close() {
	for _, document := range d.open {
		document.close()
	}
	clear(d.open)
}

func (d *digest) document(file int) (*document, error) {
	if d.open[file] == nil {
		if len(d.open) > fewFiles {
			d.close()
		}
		opened, err := d.files[file].open()
		if err != nil {
			return nil, err
		}
		d.open[file] = opened
	}
	return d.open[file], nil
}

func (d *digest) write(ctx context.Context) (string, error) {
	first := d.readme(d.left / 6)
	if len(d.files) <= fewFiles {
		var err error
		if first, err = d.ends(ctx); err != nil {
			return "", err
		}
	}
	for _, next := range append(first, d.best(ctx)...) {
		const leastUseful = 20
		if d.left < leastUseful || len(d.chosen) >= mostPassages {
			break
		}
		if err := d.take(ctx, next); err != nil && len(d.files) == 1 {
			return "", err
		}
	}
	return d.text(), context.Cause(ctx)
}

// bytesPerToken is low, since logs have many digits.
const bytesPerToken = 2

// readme returns the start of the topmost README, if there is one.
func (d *digest) readme(tokens int) (found []candidate) {
	depth := func(file int) int { return strings.Count(d.files[file].Name, "/") }
	for i, file := range d.files {
		isHigher := len(found) == 0 || depth(i) < depth(found[0].file)
		if isHigher && strings.HasPrefix(strings.ToLower(path.Base(file.Name)), "readme") {
			found = []candidate{{file: i, span: stretch{0, int64(min(tokens, 1500)) * bytesPerToken}}}
		}
	}
	return found
}

// ends notes each file's size, and returns its first and last lines, or all of it if it is small.
func (d *digest) ends(ctx context.Context) (found []candidate, _ error) {
	share := int64(d.left / max(len(d.files), 1) * bytesPerToken)
	for i, file := range d.files {
		document, err := d.document(i)
		if err != nil {
			d.headings[i] = err.Error()
			continue
		}
		lines, err := document.countLines(ctx)
		if err != nil {
			return nil, err
		}
		d.headings[i] = fmt.Sprintf("%s (%s, %s)", file.Name, amount.Bytes(document.size), amount.Of(lines, "line"))
		if d.samples(document) {
			d.headings[i] += ", of which a sample was read for this outline"
		}
		d.left -= tokensOf(d.headings[i])
		if document.size <= share {
			found = append(found, candidate{file: i, span: stretch{0, document.size}})
			continue
		}
		length := min(share/10, 600)
		found = append(found,
			candidate{file: i, span: stretch{0, length}},
			candidate{file: i, span: stretch{document.size - length, document.size}})
	}
	return found, nil
}

func (d *digest) samples(document *document) bool {
	return !d.isThorough && document.size > mostOutlined
}

// best returns the candidates of all the files, the best first.
func (d *digest) best(ctx context.Context) (best []candidate) {
	const together, mostOfOneAmongMany = 64, 12
	for first := 0; first < len(d.files) && ctx.Err() == nil; first += together {
		found := make([][]candidate, min(together, len(d.files)-first))
		counted := make([]frequencies, len(found))
		inParallel(ctx, len(found), func(i int) {
			found[i], counted[i] = d.candidatesOf(ctx, first+i)
			if len(d.files) > fewFiles {
				found[i] = ranked(found[i], &counted[i], mostOfOneAmongMany)
			}
		})
		for i := range found {
			d.counted.add(counted[i])
			best = append(best, found[i]...)
		}
		best = ranked(best, &d.counted, 4*mostPassages)
	}
	return best
}

// ranked returns the most best candidates, in order.
func ranked(found []candidate, counted *frequencies, most int) []candidate {
	weights := map[uint32]float64{}
	for _, c := range found {
		if _, known := weights[c.terms]; !known {
			weights[c.terms] = counted.weight(c.terms)
		}
	}
	slices.SortFunc(found, func(a, b candidate) int {
		return cmp.Compare(weights[b.terms]+b.merit, weights[a.terms]+a.merit)
	})
	return slices.Clone(found[:min(len(found), most)])
}

// candidatesOf passes over a file that cannot be read.
func (d *digest) candidatesOf(ctx context.Context, file int) ([]candidate, frequencies) {
	document, err := d.files[file].open()
	if err != nil {
		return nil, frequencies{}
	}
	defer document.close()
	stretches := document.divide()
	if d.samples(document) {
		stretches = document.sample()
	}
	found, counted, _ := document.candidates(ctx, d.query, stretches)
	name := document.Name
	isNamed := len(d.files) > 1 && d.query.termsIn(make([]byte, len(name)), name)&(alarming-1) != 0
	for i := range found {
		found[i].file = file
		if isNamed {
			found[i].merit += 2
		}
		if !found[i].isLogLine || d.samples(document) {
			found[i].count = 1
		}
	}
	return found, counted
}

// sample returns short stretches of whole lines from all over the document.
func (d *document) sample() (stretches []stretch) {
	const count, length = 256, 32 << 10
	for i := range int64(count) {
		start := d.size / count * i
		text, _ := d.read(start, start+length) // a scan will meet the same fault
		first, last := strings.IndexByte(text, '\n'), strings.LastIndexByte(text, '\n')
		stretches = append(stretches, stretch{start + int64(first+1), start + int64(last+1)})
	}
	return stretches
}

// take adds a candidate's passage, if there is room for it and it has not been shown.
func (d *digest) take(ctx context.Context, c candidate) error {
	document, err := d.document(c.file)
	if err != nil {
		return err
	}
	wanted, err := d.spanOf(document, c)
	if err != nil {
		return err
	}
	shown := passage{file: c.file, stretch: d.unshown(c.file, wanted, cmp.Or(c.first.start, wanted.start))}
	if shown.start < shown.end {
		lines, err := d.lines(ctx, document, shown.stretch, d.left)
		if err != nil {
			return err
		}
		shown.text = lines.text
		shown.end = lines.end
	}
	if c.count > 1 {
		shown.stretch = wanted
		if shown.text == "" { // the line itself is there already
			at, err := document.placeOf(ctx, c.first.start)
			if err != nil {
				return err
			}
			shown.text = fmt.Sprintf("[line %d] ", at.line)
		}
		note, err := document.repeats(ctx, c.kind)
		if err != nil {
			return err
		}
		shown.text += note
	}
	cost := tokensOf(shown.text) + 1
	if d.headings[c.file] == "" {
		cost += tokensOf(document.Name) + 4
	}
	if shown.text != "" && cost <= d.left {
		d.headings[c.file] = cmp.Or(d.headings[c.file], document.Name)
		d.left -= cost
		d.chosen = append(d.chosen, shown)
	} else if shown.text != "" {
		d.left -= d.left / 4 // so that the search for one that fits comes to an end
	}
	return nil
}

// spanOf returns what to show for a candidate: whole lines, unless they are long.
func (d *digest) spanOf(document *document, c candidate) (stretch, error) {
	const before, after = 300, 700
	line := stretch{c.first.start, c.first.start + int64(c.first.length)}
	span := c.span
	switch {
	case span.end > 0:
		line = stretch{span.end - 1, span.start + 1}
	case c.isLogLine || !d.isThorough:
		return stretch{line.start, min(line.end, line.start+longestHit)}, nil
	default:
		span = stretch{max(line.start-before, 0), line.end + after}
	}
	span.end = min(span.end, document.size)
	text, err := document.read(span.start, span.end)
	start := span.start
	if first := int64(strings.IndexByte(text, '\n')); start > 0 && first >= 0 && start+first < line.start {
		span.start += first + 1
	}
	if last := int64(strings.LastIndexByte(text, '\n')); span.end < document.size && start+last+1 >= line.end {
		span.end = start + last + 1
	}
	return span, err
}

// unshown returns the part of wanted around middle that no passage holds yet.
func (d *digest) unshown(file int, wanted stretch, middle int64) stretch {
	for _, shown := range d.chosen {
		switch {
		case shown.file != file:
		case shown.end <= middle:
			wanted.start = max(wanted.start, shown.end)
		case shown.start > middle:
			wanted.end = min(wanted.end, shown.start)
		default:
			return stretch{}
		}
	}
	return wanted
}

// text returns the passages in the order of the files, with a mark wherever lines are left out.
func (d *digest) text() string {
	slices.SortStableFunc(d.chosen, func(a, b passage) int { return cmp.Compare(a.start, b.start) })
	var text strings.Builder
	for file := range d.files {
		if d.headings[file] == "" {
			continue
		}
		text.WriteString("==> " + d.headings[file] + "\n")
		var end int64
		for _, shown := range d.chosen {
			if shown.file != file {
				continue
			}
			if shown.start > end {
				text.WriteString("…\n")
			}
			text.WriteString(shown.text)
			end = max(end, shown.end)
		}
	}
	return text.String()
}
