package picture

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"iter"
	"slices"
	"strconv"

	"github.com/disintegration/imaging"

	"nacre/internal/base/amount"
)

// disposal is what becomes of a frame's area before the next frame is drawn.
type disposal int

const (
	kept disposal = iota
	cleared
	restored
)

// frame is a patch to an animation's canvas.
type frame struct {
	still
	offset   image.Point
	blending draw.Op
	disposal disposal
}

// frames yields the frames of a GIF, a WebP or a PNG without decoding them. Go's decoders give only the
// first, or for GIF all at once, which a screen recording has no memory for.
func frames(data []byte) iter.Seq[frame] {
	return func(yield func(frame) bool) {
		switch Sniff(data) {
		case GIF:
			gifFrames(data, yield)
		case WebP:
			webPFrames(data, yield)
		case PNG:
			pngFrames(data, yield)
		}
	}
}

func countFrames(data []byte) (count int) {
	for range frames(data) {
		count++
	}
	return count
}

// isSequence reports whether an AVIF or a HEIC has the brand of an animation.
func isSequence(data []byte) bool {
	brands, _ := cut(data, 64)
	kind := Sniff(data)
	return (kind == AVIF || kind == HEIC) && bytes.Contains(brands, []byte("msf1"))
}

// addFrames plays an animation, and keeps frames that are spread evenly from its first to its last.
func (f *fitter) addFrames(ctx context.Context, animation []still) error {
	const mostFrames, mostPixelsDrawn = 8, 500 << 20
	data := animation[0][0]
	size := animation[0].header()
	if err := checkSize(size); err != nil {
		return err
	}
	count := countFrames(data)
	wanted := make([]int, min(count, mostFrames, f.limits.Count))
	for i := range wanted {
		wanted[i] = 1 + i*(count-1)/max(len(wanted)-1, 1)
	}
	f.expect(len(wanted))

	canvas := image.NewRGBA(image.Rect(0, 0, size.Width, size.Height))
	var sent []string
	number := 0
	drawn := 0
	for frame := range frames(data) {
		number++
		patch, err := frame.decode()
		if err != nil && number == 1 {
			return err
		}
		if err != nil || drawn > mostPixelsDrawn || ctx.Err() != nil {
			break // the note says which frames were reached
		}
		drawn += patch.Bounds().Dx() * patch.Bounds().Dy()
		dispose := frame.draw(canvas, patch)
		if slices.Contains(wanted, number) {
			if err := f.add(canvas); err != nil {
				return err
			}
			sent = append(sent, strconv.Itoa(number))
		}
		dispose()
	}
	if len(sent) == count {
		f.note("it is an animation of %s, which go in order as separate images", amount.Of(count, "frame"))
	} else {
		f.note("it is an animation of %s, and all are left out but %s, which go as separate images",
			amount.Of(count, "frame"), amount.List(sent, mostFrames))
	}
	return context.Cause(ctx)
}

// draw puts the frame's decoded patch on canvas, and returns what prepares canvas for the next frame.
func (f frame) draw(canvas *image.RGBA, patch image.Image) (dispose func()) {
	area := patch.Bounds().Add(f.offset)
	var afterwards image.Image = image.Transparent
	if f.disposal == restored {
		afterwards = imaging.Crop(canvas, area)
	}
	draw.Draw(canvas, area, patch, patch.Bounds().Min, f.blending)
	return func() {
		if f.disposal != kept {
			draw.Draw(canvas, area, afterwards, image.Point{}, draw.Src)
		}
	}
}
