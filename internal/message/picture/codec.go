package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"slices"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // imaging registers the other decoders

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/message"
)

// These keep a small file that claims to be huge from using up the memory.
const (
	mostPixels  = 64 << 20
	longestSide = 500_000
)

// still is the file of one picture. It is in pieces so that a page or a frame, which needs a header of
// its own, can share the rest with the file that it is from.
type still [][]byte

func (s still) open() io.Reader {
	readers := make([]io.Reader, len(s))
	for i, piece := range s {
		readers[i] = bytes.NewReader(piece)
	}
	return io.MultiReader(readers...)
}

// header is zero if the picture cannot be read.
func (s still) header() image.Config {
	header, _, _ := image.DecodeConfig(s.open())
	return header
}

func (s still) decode() (image.Image, error) {
	if err := checkSize(s.header()); err != nil {
		return nil, err
	}
	return imaging.Decode(s.open(), imaging.AutoOrientation(true))
}

// IsBlank reports whether an image is all of one shade, as an empty page is.
func IsBlank(data []byte) bool {
	pixels, err := still{data}.decode()
	if err != nil {
		return false
	}
	shares := imaging.Histogram(pixels)
	return len(slices.DeleteFunc(shares[:], func(share float64) bool { return share == 0 })) == 1
}

func checkSize(size image.Config) error {
	limit := exceeded(size)
	if limit == "" {
		return nil
	}
	cause := fmt.Sprintf("the image is %d by %d pixels, over the limit of %s", size.Width, size.Height, limit)
	return problem.Usage(cause, "shrink or crop it first")
}

// exceeded names the limit that keeps an image from being decoded, or returns "".
func exceeded(size image.Config) string {
	pixels := int64(size.Width) * int64(size.Height)
	deep := size.ColorModel == color.RGBA64Model || size.ColorModel == color.NRGBA64Model
	switch {
	case max(size.Width, size.Height) > longestSide:
		return amount.Of(longestSide, "pixel") + " a side"
	case pixels > mostPixels:
		return amount.Of(mostPixels>>20, "megapixel")
	case pixels > mostPixels/2 && deep:
		return amount.Of(mostPixels/2>>20, "megapixel") + " for 16-bit colour"
	}
	return ""
}

// encode prefers PNG, which keeps the text of a screenshot sharp.
func encode(pixels image.Image, photograph bool, mostBytes int) (*message.Image, error) {
	var encoded bytes.Buffer
	if !photograph {
		err := imaging.Encode(&encoded, pixels, imaging.PNG, imaging.PNGCompressionLevel(png.BestSpeed))
		if err != nil || encoded.Len() <= mostBytes {
			return &message.Image{MediaType: PNG, Data: encoded.Bytes()}, err
		}
	}
	size := pixels.Bounds().Size()
	paper := imaging.New(size.X, size.Y, color.White) // JPEG has no transparency
	pixels = imaging.Overlay(paper, pixels, image.Point{}, 1)
	for {
		encoded.Reset()
		err := imaging.Encode(&encoded, pixels, imaging.JPEG, imaging.JPEGQuality(85))
		if err != nil || encoded.Len() <= mostBytes {
			return &message.Image{MediaType: JPEG, Data: encoded.Bytes()}, err
		}
		pixels = imaging.Resize(pixels, pixels.Bounds().Dx()*3/4, 0, imaging.CatmullRom)
	}
}
