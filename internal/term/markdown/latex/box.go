package latex

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// box is a block of text at least one row high. Its middle row sits on the line.
type box []string

func (b box) width() int {
	width := 0
	for _, row := range b {
		width = max(width, ansi.StringWidth(row))
	}
	return width
}

// beside joins boxes from left to right.
func beside(boxes ...box) box {
	height := 1
	for _, b := range boxes {
		height = max(height, len(b))
	}
	rows := make([]strings.Builder, height)
	for _, b := range boxes {
		if height == 1 {
			rows[0].WriteString(b[0])
			continue
		}
		top, width := (height-1)/2-(len(b)-1)/2, b.width()
		for i := range rows {
			var row string
			if i >= top && i-top < len(b) {
				row = b[i-top]
			}
			rows[i].WriteString(row + strings.Repeat(" ", width-ansi.StringWidth(row)))
		}
	}
	joined := make(box, height)
	for i := range rows {
		joined[i] = rows[i].String()
	}
	return joined
}

func blank(width int) box { return box{strings.Repeat(" ", width)} }

// tallPieces gives the top, the stem, the middle and the bottom of each delimiter that can grow.
var tallPieces = [][5]string{
	{"(", "⎛", "⎜", "⎜", "⎝"}, {")", "⎞", "⎟", "⎟", "⎠"}, {"[", "⎡", "⎢", "⎢", "⎣"}, {"]", "⎤", "⎥", "⎥", "⎦"},
	{"{", "⎧", "⎪", "⎨", "⎩"}, {"}", "⎫", "⎪", "⎬", "⎭"}, {"|", "│", "│", "│", "│"}, {"‖", "‖", "‖", "‖", "‖"},
}

// tall returns delimiter grown to that height.
func tall(delimiter string, height int) box {
	for _, pieces := range tallPieces {
		if pieces[0] != delimiter || height == 1 {
			continue
		}
		grown := make(box, height)
		for i := range grown {
			grown[i] = pieces[2]
		}
		grown[(height-1)/2] = pieces[3]
		grown[0], grown[height-1] = pieces[1], pieces[4]
		return grown
	}
	return box{delimiter}
}

// enclose puts delimiters, which may be empty, around inner.
func enclose(left string, inner box, right string) box {
	if len(inner) == 1 {
		return box{left + inner[0] + right}
	}
	leftGap, rightGap := blank(min(len(left), 1)), blank(min(len(right), 1))
	return beside(tall(left, len(inner)), leftGap, inner, rightGap, tall(right, len(inner)))
}
