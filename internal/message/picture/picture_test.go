package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/disintegration/imaging"

	"nacre/internal/message"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

var usual = Limits{Bytes: 1 << 20, Side: 4000, Count: 20, TotalBytes: 14 << 20}

func encoded(t testing.TB, pixels image.Image, format imaging.Format) []byte {
	var data bytes.Buffer
	want.NoError(t, imaging.Encode(&data, pixels, format))
	return data.Bytes()
}

func red(width, height int) image.Image {
	return imaging.New(width, height, color.NRGBA{R: 255, A: 255})
}

// fittedAll checks that what data becomes is within limits, and returns it decoded.
func fittedAll(t *testing.T, data []byte, limits Limits) (Fitted, []image.Image) {
	t.Helper()
	fit, err := Fit(t.Context(), &message.Image{MediaType: Sniff(data), Data: data}, limits)
	want.NoError(t, err)
	var decoded []image.Image
	total := 0
	for _, piece := range want.Each(t, fit.Images) {
		want.Equal(t, Sniff(piece.Data), piece.MediaType)
		want.Equal(t, len(piece.Data) <= limits.Bytes, true)
		pixels, _, err := image.Decode(bytes.NewReader(piece.Data))
		want.NoError(t, err)
		decoded = append(decoded, pixels)
		total += len(piece.Data)
	}
	want.Equal(t, total <= limits.TotalBytes && len(decoded) <= limits.Count, true)
	return fit, decoded
}

func fitted(t *testing.T, data []byte, limits Limits) (string, image.Image) {
	t.Helper()
	fit, decoded := fittedAll(t, data, limits)
	want.Equal(t, len(decoded), 1)
	want.Equal(t, fit.Note, "")
	return fit.Images[0].MediaType, decoded[0]
}

func TestSniffLeavesTextAndFilmsAlone(t *testing.T) {
	for _, start := range want.Each(t, []string{"", "RIFF", "GIFTS", "II*", "the ftypavif brand", "\x00\x00\x00\x18ftypisom\x00\x00\x00\x00mp41"}) {
		want.Equal(t, Sniff([]byte(start)), "")
	}
}

func TestWhatIsTooLargeIsShrunk(t *testing.T) {
	kind, pixels := fitted(t, encoded(t, red(2200, 1100), imaging.TIFF), usual)
	want.Equal(t, kind, PNG)
	want.Equal(t, pixels.Bounds().Size(), image.Pt(2000, 1000))

	noise := image.NewNRGBA(image.Rect(0, 0, 400, 400))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	kind, _ = fitted(t, encoded(t, noise, imaging.PNG), Limits{Bytes: 20_000, Side: 4000, Count: 1, TotalBytes: 20_000})
	want.Equal(t, kind, JPEG)
}

func TestAPhotographStaysUpright(t *testing.T) {
	const onItsSide = "\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	data := slices.Insert(encoded(t, red(200, 100), imaging.JPEG), 2, []byte(onItsSide)...)
	_, pixels := fitted(t, data, Limits{Bytes: 1 << 20, Side: 100, Count: 1, TotalBytes: 1 << 20})
	want.Equal(t, pixels.Bounds().Size(), image.Pt(50, 100))
}

func TestAnImageThatClaimsToBeHugeIsRefused(t *testing.T) {
	data := encoded(t, red(1, 1), imaging.PNG)
	binary.BigEndian.PutUint64(data[16:], 60_000<<32|60_000)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	_, err := Fit(t.Context(), &message.Image{MediaType: PNG, Data: data}, usual)
	want.Error(t, err, "60000 by 60000", "megapixels")
}

func TestInstalledConverters(t *testing.T) {
	for mediaType, encoder := range map[string][]string{AVIF: {"avifenc", "in.png"}, HEIC: {"heif-enc", "in.png", "-o"}, JXL: {"cjxl", "in.png"}} {
		t.Run(Name(mediaType), func(t *testing.T) {
			folder, out := t.TempDir(), "out."+filepath.Base(mediaType)
			want.NoError(t, os.WriteFile(filepath.Join(folder, "in.png"), encoded(t, red(64, 64), imaging.PNG), 0o600))
			command := exec.Command(need.Program(t, encoder[0]), append(encoder[1:], out)...)
			command.Dir = folder
			want.NoError(t, command.Run())
			data, err := os.ReadFile(filepath.Join(folder, out))
			want.NoError(t, err)
			want.Equal(t, Sniff(data), mediaType)

			_, pixels := fitted(t, data, usual)
			if r, g, _, _ := pixels.At(30, 30).RGBA(); r < 0xf000 || g > 0x1000 {
				t.Errorf("red became %v", pixels.At(30, 30))
			}
			t.Setenv("PATH", "")
			_, err = Fit(t.Context(), &message.Image{MediaType: mediaType, Data: data}, usual)
			want.Error(t, err, Name(mediaType), "no converter is installed")
		})
	}
}
