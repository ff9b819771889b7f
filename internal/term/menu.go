package term

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/base/problem"
	"nacre/internal/base/safetext"
	"nacre/internal/base/suggest"
	"nacre/internal/term/key"
)

// Menu is a list to pick one item from.
type Menu struct {
	Title string
	// Items are rows of cells. The first cell is the item's name, which is what a search looks at.
	Items [][]Span
	// Heading names the columns, if they need it.
	Heading []Span
	// Current is the name of the item in use, if any is.
	Current string
	// Search is the words that the list starts out narrowed by.
	Search string
	// SearchesAllCells widens a search beyond the names.
	SearchesAllCells bool
	// Panel draws a short list in a box in the middle of the screen, rather than over all of it.
	Panel bool
}

// ErrNothingPicked is what Pick returns when the user backs out.
var ErrNothingPicked = problem.WithStatus(errors.New("nothing was picked"), problem.StatusNotRun)

// Pick returns the name of the item that the user picks. It leaves the screen as it was, or on a
// terminal that cannot do that prints a numbered list.
func (t *Terminal) Pick(ctx context.Context, menu Menu) (string, error) {
	p := newPicker(menu)
	var err error
	if t.Capable() {
		err = t.question(ctx, p, ansi.SetModeAltScreenSaveCursor, ansi.ResetModeAltScreenSaveCursor)
	} else {
		err = t.pickByNumber(ctx, p)
	}
	switch {
	case errors.Is(err, io.EOF), err == nil && !p.picked:
		return "", ErrNothingPicked
	case err != nil:
		return "", err
	}
	return p.names[p.matches[p.selected]], nil
}

func (t *Terminal) pickByNumber(ctx context.Context, p *picker) error {
	const mostListed = 50
	for {
		t.Line(Bold.Line(p.Title))
		for position := range min(len(p.matches), mostListed) {
			t.Line(p.row(position, false, math.MaxInt)...)
		}
		if more := len(p.matches) - mostListed; more > 0 {
			t.Line(Dim.Text(fmt.Sprintf("and %d more", more)))
		}
		answer, err := t.Ask(ctx, Bold.Text("A number, or words to search for; Enter goes back"), Accent.Text(" › "))
		if err != nil || answer == "" {
			return err
		}
		if number, err := strconv.Atoi(answer); err == nil && number >= 1 && number <= len(p.matches) {
			p.selected = number - 1
			p.picked = true
			return nil
		}
		p.search(answer)
		isWholeName := len(p.matches) > 0 && strings.EqualFold(p.names[p.matches[p.selected]], answer)
		p.picked = len(p.matches) == 1 || isWholeName
		if p.picked {
			return nil
		}
		if len(p.matches) == 0 {
			t.Paragraph(Caution.Line("Nothing matches " + answer))
			p.search("")
		}
	}
}

// picker is a Menu being searched and moved through.
type picker struct {
	Menu
	names, searched []string
	widths          []int // of the columns

	matches       []int // indexes of the items that Search leaves
	selected, top int   // positions among matches
	pageSize      int
	picked        bool
}

func newPicker(menu Menu) *picker {
	p := &picker{Menu: menu}
	rows := [][]Span{menu.Heading}
	p.Items = slices.Clone(menu.Items)
	for i, item := range menu.Items {
		name := item[0].String()
		if name == menu.Current {
			p.Items[i] = append([]Span{item[0].style.Text(name + " [current]")}, item[1:]...)
		}
		searched := name
		if menu.SearchesAllCells {
			searched = fmt.Sprint(item)
		}
		p.names = append(p.names, name)
		p.searched = append(p.searched, searched)
		rows = append(rows, p.Items[i])
	}
	p.widths = columnWidths(rows)
	p.search(menu.Search)
	return p
}

// search narrows the list by words. A number alone, or after # at the end, jumps to that position.
func (p *picker) search(text string) {
	words, digits, _ := strings.Cut(text, "#")
	if number, err := strconv.Atoi(text); err == nil && number >= 1 && number <= len(p.names) {
		words, digits = "", text
	}
	p.Search = text
	p.matches = p.matches[:0]
	holdsAll := suggest.HoldsAll(words)
	for i, searched := range p.searched {
		if holdsAll(searched) {
			p.matches = append(p.matches, i)
		}
	}
	wanted := strings.TrimSpace(words)
	if wanted == "" {
		wanted = p.Current
	}
	p.selected = slices.IndexFunc(p.matches, func(i int) bool { return strings.EqualFold(p.names[i], wanted) })
	if number, err := strconv.Atoi(digits); err == nil {
		p.selected = number - 1
	}
	p.move(0)
}

func (p *picker) move(by int) { p.selected = max(min(p.selected+by, len(p.matches)-1), 0) }

func (p *picker) press(pressed key.Key) (done bool, err error) {
	switch pressed {
	case key.CtrlC:
		return false, errInterrupted
	case key.Enter:
		p.picked = len(p.matches) > 0
		return p.picked, nil
	case key.Escape, key.CtrlD:
		return true, nil
	case key.Up, key.CtrlP:
		p.move(-1)
	case key.Down, key.CtrlN, key.Tab:
		p.move(1)
	case key.PageUp:
		p.move(-p.pageSize)
	case key.PageDown:
		p.move(p.pageSize)
	case key.Home:
		p.move(-len(p.matches))
	case key.End:
		p.move(len(p.matches))
	case key.Backspace:
		p.search(p.Search[:safetext.LastCharacter(p.Search)])
	case key.CtrlW:
		p.search(p.Search[:strings.LastIndex(strings.TrimRight(p.Search, " "), " ")+1])
	case key.CtrlU:
		p.search("")
	default:
		if text := pressed.Text(); text != "" {
			p.add(safetext.Prose(strings.NewReplacer("\n", " ", "\t", " ").Replace(text)).String())
		}
	}
	return false, nil
}

// add extends the search. In a panel, a digit that leads nowhere starts a new number.
func (p *picker) add(text string) {
	p.search(p.Search + text)
	if _, err := strconv.Atoi(p.Search); err == nil && p.Panel && len(p.matches) < len(p.names) {
		p.search(text)
	}
}
