// Package picture recognises images by their content, and makes them acceptable to a service.
package picture

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // imaging registers the other decoders

	"nacre/internal/amount"
	"nacre/internal/message"
	"nacre/internal/problem"
)

// The media types that can be attached.
const (
	JPEG = "image/jpeg"
	PNG  = "image/png"
	GIF  = "image/gif"
	WebP = "image/webp"
	TIFF = "image/tiff"
	AVIF = "image/avif"
	HEIC = "image/heic"
	JXL  = "image/jxl"
)

// Sniff returns the media type of an image from its first bytes, or "".
func Sniff(data []byte) string {
	start := string(data[:min(len(data), 64)])
	begins := func(signatures ...string) bool {
		return slices.ContainsFunc(signatures, func(signature string) bool { return strings.HasPrefix(start, signature) })
	}
	holdsAt := func(offset int, text string) bool { return strings.HasPrefix(start[min(offset, len(start)):], text) }
	branded := func(brands ...string) bool {
		return begins("\x00") && holdsAt(4, "ftyp") && slices.ContainsFunc(brands, func(brand string) bool { return strings.Contains(start, brand) })
	}
	switch {
	case begins("\xff\xd8\xff"):
		return JPEG
	case begins("\x89PNG\r\n\x1a\n"):
		return PNG
	case begins("GIF87a", "GIF89a"):
		return GIF
	case begins("RIFF") && holdsAt(8, "WEBP"):
		return WebP
	case begins("II*\x00", "MM\x00*"):
		return TIFF
	case begins("\xff\x0a", "\x00\x00\x00\x0cJXL \r\n\x87\n"):
		return JXL
	case branded("avif", "avis"):
		return AVIF
	case branded("heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "msf1"):
		return HEIC
	}
	return ""
}

// Name returns what people call a media type.
func Name(mediaType string) string {
	if mediaType == WebP {
		return "WebP"
	}
	return strings.ToUpper(strings.TrimPrefix(mediaType, "image/"))
}

// Limits is what a service takes. Every service takes JPEG and PNG.
type Limits struct {
	Also  []string // media types
	Bytes int
	Side  int // in pixels
}

const (
	// shrunkSide is within every known limit, and more than models look at.
	shrunkSide = 2000
	// These keep a small file that claims to be huge from using up the memory.
	mostPixels  = 64 << 20
	longestSide = 500_000
)

// Fit returns original if it is within limits, and otherwise a PNG or JPEG of it that is.
func Fit(ctx context.Context, original *message.Image, limits Limits) (*message.Image, error) {
	data, kind := original.Data, original.MediaType
	size, _, _ := image.DecodeConfig(bytes.NewReader(data)) // what cannot be read here is left to the service
	accepted := kind == JPEG || kind == PNG || slices.Contains(limits.Also, kind)
	if accepted && len(data) <= limits.Bytes && max(size.Width, size.Height) <= limits.Side {
		return original, nil
	}
	if kind == AVIF || kind == HEIC || kind == JXL {
		var err error
		if data, err = convert(ctx, original); err != nil {
			return nil, err
		}
		size, _, _ = image.DecodeConfig(bytes.NewReader(data))
	}
	if limit := exceeded(size); limit != "" {
		return nil, problem.Usage(fmt.Sprintf("the image is %d by %d pixels, over the limit of %s", size.Width, size.Height, limit), "shrink or crop it first")
	}
	decoded, err := imaging.Decode(bytes.NewReader(data), imaging.AutoOrientation(true))
	if err != nil {
		return nil, problem.Usage(fmt.Sprintf("the %s image must be converted for this provider, but cannot be read: %v", Name(kind), err), "save it again as a PNG or JPEG")
	}
	side := min(shrunkSide, limits.Side)
	return encode(imaging.Fit(decoded, side, side, imaging.CatmullRom), kind == JPEG || kind == HEIC, limits.Bytes)
}

// exceeded names the limit that keeps an image from being decoded, or returns "".
func exceeded(size image.Config) string {
	pixels := int64(size.Width) * int64(size.Height)
	switch {
	case max(size.Width, size.Height) > longestSide:
		return amount.Of(longestSide, "pixel") + " a side"
	case pixels > mostPixels:
		return amount.Of(mostPixels>>20, "megapixel")
	case pixels > mostPixels/2 && (size.ColorModel == color.RGBA64Model || size.ColorModel == color.NRGBA64Model):
		return amount.Of(mostPixels/2>>20, "megapixel") + " for 16-bit colour"
	}
	return ""
}

// encode prefers PNG, which keeps the text of a screenshot sharp.
func encode(pixels image.Image, photograph bool, mostBytes int) (*message.Image, error) {
	var encoded bytes.Buffer
	if !photograph {
		if err := imaging.Encode(&encoded, pixels, imaging.PNG, imaging.PNGCompressionLevel(png.BestSpeed)); err != nil || encoded.Len() <= mostBytes {
			return &message.Image{MediaType: PNG, Data: encoded.Bytes()}, err
		}
	}
	size := pixels.Bounds().Size()
	pixels = imaging.Overlay(imaging.New(size.X, size.Y, color.White), pixels, image.Point{}, 1) // JPEG has no transparency
	for {
		encoded.Reset()
		if err := imaging.Encode(&encoded, pixels, imaging.JPEG, imaging.JPEGQuality(85)); err != nil || encoded.Len() <= mostBytes {
			return &message.Image{MediaType: JPEG, Data: encoded.Bytes()}, err
		}
		pixels = imaging.Resize(pixels, pixels.Bounds().Dx()*3/4, 0, imaging.CatmullRom)
	}
}
