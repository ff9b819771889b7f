// Package picture recognises images by their content, and makes them acceptable to a service.
package picture

import (
	"slices"
	"strings"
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
		isPrefix := func(signature string) bool { return strings.HasPrefix(start, signature) }
		return slices.ContainsFunc(signatures, isPrefix)
	}
	holdsAt := func(offset int, text string) bool { return strings.HasPrefix(start[min(offset, len(start)):], text) }
	branded := func(brands ...string) bool {
		isListed := func(brand string) bool { return strings.Contains(start, brand) }
		return begins("\x00") && holdsAt(4, "ftyp") && slices.ContainsFunc(brands, isListed)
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
