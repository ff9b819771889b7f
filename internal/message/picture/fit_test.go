package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/disintegration/imaging"

	"nacre/internal/message"
	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func shade(pixels image.Image, x, y int) uint8 {
	return color.GrayModel.Convert(pixels.At(x, y)).(color.Gray).Y
}

func shades(images []image.Image, x, y int) (found []uint8) {
	for _, pixels := range images {
		found = append(found, shade(pixels, x, y))
	}
	return found
}

// tiffPage is a page of one grey pixel.
type tiffPage struct {
	shade, subfileType, compression uint32
}

func tiffOf(order binary.AppendByteOrder, pages ...tiffPage) []byte {
	const long = 4
	data := []byte("II*\x00")
	if order == binary.BigEndian {
		data = []byte("MM\x00*")
	}
	for _, page := range pages {
		pixelAt := uint32(len(data) + 4)
		data = append(order.AppendUint32(data, pixelAt+2), byte(page.shade), 0)
		entries := [][2]uint32{
			{254, page.subfileType}, {256, 1}, {257, 1}, {258, 8}, {259, max(page.compression, 1)}, {262, 1},
			{273, pixelAt}, {279, 1},
		}
		data = order.AppendUint16(data, uint16(len(entries)))
		for _, entry := range entries {
			data = order.AppendUint16(order.AppendUint16(data, uint16(entry[0])), long)
			data = order.AppendUint32(order.AppendUint32(data, 1), entry[1])
		}
	}
	return order.AppendUint32(data, 0)
}

func TestEveryPageOfATIFFIsSentOrNamed(t *testing.T) {
	three := []tiffPage{{shade: 10}, {shade: 20}, {shade: 30}}
	looped := tiffOf(binary.LittleEndian, three...)
	copy(looped[len(looped)-4:], looped[4:8])
	limits := usual
	limits.Count = 3
	for name, c := range map[string]struct {
		data   []byte
		shades []uint8
		note   string
	}{
		"little-endian": {tiffOf(binary.LittleEndian, three...), []uint8{10, 20, 30}, "it has 3 pages"},
		"big-endian":    {tiffOf(binary.BigEndian, three...), []uint8{10, 20, 30}, "it has 3 pages"},
		"a loop":        {looped, []uint8{10, 20, 30}, "it has 3 pages"},
		"a thumbnail": {
			tiffOf(binary.BigEndian, three[0], tiffPage{subfileType: 1}, three[1]), []uint8{10, 20}, "it has 2 pages",
		},
		"too many": {
			tiffOf(binary.BigEndian, slices.Repeat(three, 2)...), []uint8{10, 20, 30}, "pages 4 to 6 are left out",
		},
		"an unknown compression": {
			tiffOf(binary.BigEndian, three[0], tiffPage{compression: 99}, three[2]),
			[]uint8{10, 30}, "page 2 cannot be read",
		},
	} {
		t.Run(name, func(t *testing.T) {
			fit, pages := fittedAll(t, c.data, limits)
			want.Equal(t, shades(pages, 0, 0), c.shades)
			want.Contains(t, fit.Note, c.note)
		})
	}
}

func TestALongImageIsSentInPartsAtFullSize(t *testing.T) {
	for name, size := range map[string]image.Point{"top to bottom": {120, 9000}, "left to right": {3900, 100}} {
		t.Run(name, func(t *testing.T) {
			// Each pixel's colour is its distance from the start.
			whole := image.NewNRGBA(image.Rectangle{Max: size})
			for i := range size.X * size.Y {
				distance := i / size.X
				if size.X > size.Y {
					distance = i % size.X
				}
				whole.SetNRGBA(i%size.X, i/size.X, color.NRGBA{R: uint8(distance >> 8), G: uint8(distance), A: 255})
			}
			fit, parts := fittedAll(t, encoded(t, whole, imaging.PNG), usual)
			want.Contains(t, fit.Note, name, fmt.Sprintf("%d parts", len(parts)))
			reached := 40 // each part repeats at least a line of the one before
			for _, part := range want.Each(t, parts) {
				r, g, _, _ := part.At(0, 0).RGBA()
				start, partSize := int(r&0xff00|g>>8), part.Bounds().Size()
				want.Equal(t, start <= reached-40, true)
				want.Equal(t, min(partSize.X, partSize.Y), min(size.X, size.Y))
				reached = start + max(partSize.X, partSize.Y)
			}
			want.Equal(t, reached, max(size.X, size.Y))
		})
	}

	limits := usual
	limits.Count = 2
	fit, _ := fittedAll(t, encoded(t, red(10, 7760), imaging.PNG), limits)
	want.Contains(t, fit.Note, "the 3,840 pixels at the bottom are left out")

	_, phone := fitted(t, encoded(t, image.NewGray(image.Rect(0, 0, 1080, 2400)), imaging.PNG), usual)
	want.Equal(t, phone.Bounds().Dy(), 2400)
}

// An animation here is 4 by 4 pixels. Its first frame is all of shade 1, and each later one changes only
// the corner at (2, 2), to the frame's number.
func patchOf(number int) *image.Paletted {
	area := image.Rect(2, 2, 4, 4)
	if number == 1 {
		area.Min = image.Point{}
	}
	return image.NewPaletted(area, color.Palette{color.Gray{Y: uint8(number)}, color.White})
}

func gifOf(t testing.TB, count int, disposal byte) []byte {
	var animation gif.GIF
	for number := 1; number <= count; number++ {
		animation.Image = append(animation.Image, patchOf(number))
		animation.Delay = append(animation.Delay, 10)
		animation.Disposal = append(animation.Disposal, disposal)
	}
	var data bytes.Buffer
	want.NoError(t, gif.EncodeAll(&data, &animation))
	return data.Bytes()
}

func animatedPNG(t testing.TB, count int) []byte {
	var data []byte
	for number := 1; number <= count; number++ {
		patch := patchOf(number)
		plain := encoded(t, imaging.Clone(patch), imaging.PNG)
		start, dimensions, pixels := plain[:33], plain[16:24], plain[41:len(plain)-16]
		offset := binary.BigEndian.AppendUint32(nil, uint32(patch.Rect.Min.X))
		control := pngChunk("fcTL", make([]byte, 4), dimensions, offset, offset, make([]byte, 6))
		if number == 1 {
			data = slices.Concat(start, pngChunk("acTL", make([]byte, 8)), control, pngChunk("IDAT", pixels))
		} else {
			data = slices.Concat(data, control, pngChunk("fdAT", make([]byte, 4), pixels))
		}
	}
	return append(data, pngChunk("IEND")...)
}

// reencoded has an installed program turn an animated GIF into another format.
func reencoded(t *testing.T, data []byte, out string, argv ...string) []byte {
	folder := t.TempDir()
	want.NoError(t, os.WriteFile(filepath.Join(folder, "in.gif"), data, 0o600))
	command := exec.Command(need.Program(t, argv[0]), append(argv[1:], out)...)
	command.Dir = folder
	want.NoError(t, command.Run())
	data, err := os.ReadFile(filepath.Join(folder, out))
	want.NoError(t, err)
	return data
}

func TestAnAnimationIsSentAsFrames(t *testing.T) {
	limits := usual
	limits.Also = []string{GIF, WebP}
	for name, animate := range map[string]func(t *testing.T, count int) []byte{
		"GIF": func(t *testing.T, count int) []byte { return gifOf(t, count, gif.DisposalNone) },
		"PNG": func(t *testing.T, count int) []byte { return animatedPNG(t, count) },
		"WebP": func(t *testing.T, count int) []byte {
			return reencoded(t, gifOf(t, count, gif.DisposalNone), "out.webp", "gif2webp", "in.gif", "-o")
		},
		"JXL": func(t *testing.T, count int) []byte {
			return reencoded(t, gifOf(t, count, gif.DisposalNone), "out.jxl", "cjxl", "-d", "0", "in.gif")
		},
	} {
		t.Run(name, func(t *testing.T) {
			fit, frames := fittedAll(t, animate(t, 3), limits)
			want.Equal(t, shades(frames, 3, 3), []uint8{1, 2, 3})
			want.Equal(t, shades(frames, 0, 0), []uint8{1, 1, 1})
			want.Contains(t, fit.Note, "3 frames, which go in order")

			fit, frames = fittedAll(t, animate(t, 15), limits)
			want.Equal(t, shades(frames, 3, 3), []uint8{1, 3, 5, 7, 9, 11, 13, 15})
			want.Contains(t, fit.Note, "15 frames, and all are left out but 1, 3, 5, 7, 9, 11, 13 and 15")
		})
	}
}

func TestAFrameIsDisposedOf(t *testing.T) {
	for _, disposal := range want.Each(t, []byte{gif.DisposalBackground, gif.DisposalPrevious}) {
		_, frames := fittedAll(t, gifOf(t, 2, disposal), usual)
		_, _, _, alpha := frames[1].At(0, 0).RGBA()
		want.Equal(t, alpha, 0)
	}
}

func FuzzPagesAndFrames(f *testing.F) {
	// A WebP with two lossless frames of one pixel.
	const webPFrame = "ANMF\x26\x00\x00\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x64\x00\x00\x00" +
		"VP8L\x0d\x00\x00\x00\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00"
	seeds := []string{
		string(gifOf(f, 3, gif.DisposalPrevious)), string(animatedPNG(f, 3)),
		string(tiffOf(binary.BigEndian, tiffPage{}, tiffPage{})), string(tiffOf(binary.LittleEndian, tiffPage{})),
		"RIFF\x72\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00" + webPFrame + webPFrame,
	}
	mutate.Fuzz(f, seeds, 1000, func(t *testing.T, text string, _ *rand.Rand) {
		t.Setenv("PATH", "") // no converter
		original := &message.Image{MediaType: Sniff([]byte(text)), Data: []byte(text)}
		if size := (still{original.Data}).header(); size.Width > 500 || size.Height > 500 {
			return // slow, and no different
		}
		if fit, err := Fit(t.Context(), original, usual); err == nil {
			want.Equal(t, len(fit.Images) >= 1 && len(fit.Images) <= usual.Count, true)
			want.Equal(t, len(fit.Images) == 1 || fit.Note != "", true)
		}
	})
}
