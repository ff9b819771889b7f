package approval

import (
	"cmp"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/base/safetext"
	"nacre/internal/gate/change"
	"nacre/internal/gate/sandbox"
	"nacre/internal/term"
)

// trialView shows a preview's report: the command's output, its changes, and the conclusion.
type trialView struct {
	out    *term.Output
	places change.Places
	report sandbox.Report
}

func (v trialView) showAll() {
	for _, line := range v.outputLines() {
		v.out.Line(outputRow(line)...)
	}
	v.out.Table(v.rows(v.report.Changes))
	v.conclude()
}

// showBriefly gives the end of the output, and sums up large folders of litter. It reports whether that was all.
func (v trialView) showBriefly(mostListed int) (isWhole bool) {
	const lastLines = 10
	lines := v.outputLines()
	earlier := max(len(lines)-lastLines, 0)
	if earlier > 0 {
		v.out.Line(term.Dim.Text("  " + amount.Of(earlier, "earlier line")))
	}
	columns, _ := v.out.Size()
	for _, line := range lines[earlier:] {
		v.out.Line(term.Clip(outputRow(line), 2*columns, "…")...)
	}
	changes := summedUp(v.report.Changes)
	listed := min(len(changes), mostListed)
	v.out.Table(v.rows(changes[:listed]))
	if listed < len(changes) {
		v.out.Line(term.Dim.Text("  and " + amount.Number(len(changes)-listed) + " more"))
	}
	v.conclude()
	return earlier == 0 && listed == len(v.report.Changes)
}

func (v trialView) outputLines() []string {
	output := strings.TrimRight(v.report.Output, "\r\n")
	if output == "" {
		return nil
	}
	return strings.Split(output, "\n")
}

func outputRow(line string) []term.Span {
	return []term.Span{term.Dim.Text("  │ "), term.Plain.Text(line)}
}

// summedUp returns changes with one entry for each kind of change in a folder of litter that has many.
func summedUp(changes []sandbox.Change) (brief []sandbox.Change) {
	const mostListed = 5
	type heap struct {
		folder string
		kind   change.Kind
	}
	heaps := map[heap][]sandbox.Change{}
	for _, changed := range changes {
		key := heap{changed.Litter, changed.Kind}
		heaps[key] = append(heaps[key], changed)
	}
	for _, changed := range changes {
		alike := heaps[heap{changed.Litter, changed.Kind}]
		if changed.Litter == "" || len(alike) <= mostListed {
			brief = append(brief, changed)
		} else if changed.Path == alike[0].Path {
			brief = append(brief, sumOf(alike))
		}
	}
	return brief
}

func sumOf(alike []sandbox.Change) sandbox.Change {
	var files int
	var size int64
	for _, changed := range alike {
		if !changed.Folder {
			files++
			size += changed.Size
		}
	}
	first := alike[0]
	sum := sandbox.Change{File: change.File{Path: first.Litter, Kind: first.Kind, Folder: true}}
	if first.Path == first.Litter {
		sum.From, sum.Detail = first.From, "with "+amount.Files(files, size)
	} else {
		sum.Detail = "in there: " + amount.Files(files, size)
	}
	return sum
}

func (v trialView) rows(changes []sandbox.Change) (rows [][]term.Span) {
	styles := map[change.Kind]term.Style{
		change.Created: term.Good, change.Modified: term.Caution,
		change.Deleted: term.Removed, change.Renamed: term.Accent,
	}
	for _, changed := range changes {
		slash, detail := "/", changed.Detail
		if !changed.Folder {
			slash, detail = "", cmp.Or(detail, amount.Bytes(changed.Size))
		}
		name := v.places.Name(changed.Path) + slash
		if changed.From != "" {
			name = v.places.Name(changed.From) + slash + " → " + name
		}
		kind := styles[changed.Kind].Text("  " + string(changed.Kind))
		rows = append(rows, []term.Span{kind, term.Plain.Span(safetext.Name(name)), term.Dim.Line(detail)})
	}
	return rows
}

func (v trialView) conclude() {
	var counts change.Counts
	for _, changed := range v.report.Changes {
		counts.Add(changed.Kind)
	}
	switch {
	case !v.report.Conclusive:
		v.out.Paragraph(term.Caution.Text("inconclusive"),
			term.Plain.Line(": "+v.report.Reason+". A real run may do more, or otherwise."))
	case len(v.report.Changes) == 0:
		v.out.Paragraph(term.Good.Text("preview"), term.Plain.Text(": no changes to files"))
	default:
		v.out.Paragraph(term.Good.Text("preview"), term.Plain.Text(": "+counts.Summary()+"; none of it was kept"))
	}
}

func (v trialView) showDiffs() {
	for _, changed := range v.report.Changes {
		v.out.DiffAmongOthers(changed.Diff)
	}
}
