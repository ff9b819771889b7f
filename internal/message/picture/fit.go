package picture

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"runtime"
	"slices"
	"strings"

	"github.com/disintegration/imaging"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/message"
)

// Limits is what a service takes. Every service takes JPEG and PNG.
type Limits struct {
	Also  []string // media types
	Bytes int
	Side  int // in pixels
	// Count and TotalBytes hold for the images that one file becomes.
	Count, TotalBytes int
}

// Fitted is an image as a service takes it. A model looks at one picture of a file, and shrinks that to
// about a megapixel, so pages, frames and the parts of a long image each become an image.
type Fitted struct {
	Images []*message.Image
	// Note tells the user and the model how the images make up the original, and what they lack of it.
	// It is empty for a single image that shows it all.
	Note string
}

// shrunkSide is within every known limit, and more than models look at.
const shrunkSide = 2000

// Fit returns original if it is one picture within limits, and otherwise PNGs or JPEGs of it that are.
func Fit(ctx context.Context, original *message.Image, limits Limits) (Fitted, error) {
	kind := original.MediaType
	pages := []still{{original.Data}}
	size := pages[0].header() // what cannot be read here is left to the service
	accepted := kind == JPEG || kind == PNG || slices.Contains(limits.Also, kind)
	small := len(original.Data) <= limits.Bytes && max(size.Width, size.Height) <= limits.Side
	if accepted && small && len(tiles(size.Width, size.Height)) == 1 && countFrames(original.Data) < 2 {
		return Fitted{Images: []*message.Image{original}}, nil
	}

	var err error
	switch kind {
	case TIFF:
		pages = tiffPages(original.Data)
	case AVIF, HEIC, JXL:
		pages, err = convert(ctx, original)
	}
	if err != nil {
		return Fitted{}, err
	}
	fitted, err := newFitter(original, limits).fit(ctx, pages)
	if kind == TIFF && isUnreadable(err) { // Go cannot decode the JPEG or CMYK that scanners put in a TIFF
		if pages, convertErr := convert(ctx, original); convertErr == nil {
			fitted, err = newFitter(original, limits).fit(ctx, pages)
		}
	}
	if isUnreadable(err) && ctx.Err() == nil {
		cause := fmt.Sprintf("the %s image must be converted for this provider, but cannot be read: %v",
			Name(kind), err)
		err = problem.Usage(cause, "save it again as a PNG or JPEG")
	}
	return fitted, err
}

// isUnreadable tells a decoder's error from one of ours, which comes with advice.
func isUnreadable(err error) bool { return err != nil && problem.Hint(err).IsZero() }

// fitter gathers the images that one file becomes.
type fitter struct {
	original *message.Image
	limits   Limits
	images   []*message.Image
	notes    []string
}

func newFitter(original *message.Image, limits Limits) *fitter {
	return &fitter{original: original, limits: limits}
}

func (f *fitter) fit(ctx context.Context, pages []still) (Fitted, error) {
	add := f.addPages
	if len(pages) == 1 && countFrames(pages[0][0]) > 1 {
		add = f.addFrames
	}
	if err := add(ctx, pages); err != nil {
		return Fitted{}, err
	}
	if len(f.images) == 1 && isSequence(f.original.Data) {
		f.note("it is an animation, and all but its first frame is left out")
	}
	return Fitted{Images: f.images, Note: strings.Join(f.notes, "; ")}, nil
}

func (f *fitter) note(format string, args ...any) {
	f.notes = append(f.notes, fmt.Sprintf(format, args...))
}

func (f *fitter) room() int { return f.limits.Count - len(f.images) }

// expect shares the bytes out among that many images.
func (f *fitter) expect(count int) {
	f.limits.Bytes = min(f.limits.Bytes, f.limits.TotalBytes/min(count, f.limits.Count))
}

func (f *fitter) add(pixels image.Image) error {
	const megapixel = 1 << 20
	side := min(shrunkSide, f.limits.Side)
	photograph := f.original.MediaType == JPEG || f.original.MediaType == HEIC
	encoded, err := encode(imaging.Fit(pixels, side, side, imaging.CatmullRom), photograph, f.limits.Bytes)
	f.images = append(f.images, encoded)
	if size := pixels.Bounds().Size(); size.X*size.Y > megapixel {
		runtime.GC() // left to itself, it would first let the copies grow as large as the decoded picture
	}
	return err
}

// addPages fails only if no page can be read.
func (f *fitter) addPages(ctx context.Context, pages []still) error {
	tried := pages[:min(len(pages), f.limits.Count)]
	count := 0
	for _, page := range tried {
		size := page.header()
		count += len(tiles(size.Width, size.Height))
	}
	f.expect(count)
	if len(pages) > 1 {
		f.note("it has %s, which go in order as separate images", amount.Of(len(pages), "page"))
	}

	var failure error
	done := 0
	for ; done < len(tried) && f.room() > 0 && ctx.Err() == nil; done++ {
		subject := "it"
		if len(pages) > 1 {
			subject = fmt.Sprintf("page %d", done+1)
		}
		if err := f.addPage(tried[done], subject); err != nil {
			failure = cmp.Or(failure, err)
			f.note("%s cannot be read (%v), and is left out", subject, err)
		}
	}
	if done < len(pages) {
		f.note("%s left out, over the limit of %s", pagesAre(done+1, len(pages)), amount.Of(f.limits.Count, "image"))
	}
	if len(f.images) > 0 {
		failure = nil
	}
	return cmp.Or(context.Cause(ctx), failure)
}

func pagesAre(first, last int) string {
	if first == last {
		return fmt.Sprintf("page %d is", first)
	}
	return fmt.Sprintf("pages %d to %d are", first, last)
}

func (f *fitter) addPage(page still, subject string) error {
	pixels, err := page.decode()
	if err != nil {
		return err
	}
	size := pixels.Bounds().Size()
	all := tiles(size.X, size.Y)
	if len(all) == 1 {
		return f.add(pixels)
	}
	sent := all[:min(len(all), f.room())]
	for _, tile := range sent {
		if err := f.add(imaging.Crop(pixels, tile.Add(pixels.Bounds().Min))); err != nil {
			return err
		}
	}
	start, end := "top", "bottom"
	if size.X > size.Y {
		start, end = "left", "right"
	}
	f.note("%s is %d by %d pixels, so it goes as %s that overlap a little, from %s to %s",
		subject, size.X, size.Y, amount.Of(len(sent), "part"), start, end)
	if len(sent) < len(all) {
		rest := size.Sub(sent[len(sent)-1].Max)
		f.note("the %s at the %s are left out, over the limit of %s",
			amount.Of(max(rest.X, rest.Y), "pixel"), end, amount.Of(f.limits.Count, "image"))
	}
	return nil
}
