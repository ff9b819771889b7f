package picture

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/message"
)

// converters returns the command lines that can turn the file in into the PNG out, best first, and
// the package that has the first.
func converters(mediaType, in, out string) (commands [][]string, install string) {
	switch mediaType {
	case AVIF:
		commands = [][]string{{"avifdec", in, out}, {"heif-dec", in, out}, {"heif-convert", in, out}}
		install = "libavif (avifdec)"
	case HEIC:
		commands = [][]string{{"heif-dec", in, out}, {"heif-convert", in, out}}
		install = "libheif (heif-convert)"
	case JXL:
		commands = [][]string{{"djxl", in, out}}
		install = "libjxl (djxl)"
	default:
		install = "libvips"
	}
	commands = append(commands, []string{"sips", "-s", "format", "png", in, "--out", out}, []string{"magick", in, out})
	if runtime.GOOS != "windows" { // where convert changes file systems
		commands = append(commands, []string{"convert", in, out})
	}
	ffmpeg := []string{"ffmpeg", "-loglevel", "error", "-i", in, "-frames:v", "1", out}
	return append(commands, []string{"vips", "copy", in, out}, ffmpeg), install
}

// convert has an installed program decode what Go cannot, and returns each picture in it.
func convert(parent context.Context, image *message.Image) ([]still, error) {
	ctx, cancel := context.WithTimeout(parent, time.Minute)
	defer cancel()
	folder, err := os.MkdirTemp("", "nacre-image-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	name := Name(image.MediaType)
	in := filepath.Join(folder, "in."+strings.ToLower(name))
	if err := os.WriteFile(in, image.Data, 0o600); err != nil {
		return nil, err
	}

	commands, install := converters(image.MediaType, in, filepath.Join(folder, "out.png"))
	var failure string
	for _, argv := range commands {
		if _, err := exec.LookPath(argv[0]); err != nil {
			continue
		}
		output, err := exec.CommandContext(ctx, argv[0], argv[1:]...).CombinedOutput()
		if pictures := converted(folder); err == nil && len(pictures) > 0 {
			return pictures, nil
		}
		output = bytes.TrimSpace(output)
		lastLine := string(output[bytes.LastIndexByte(output, '\n')+1:])
		failure = cmp.Or(failure, argv[0]+" could not convert it: "+cmp.Or(lastLine, fmt.Sprint(err)))
	}
	failure = cmp.Or(failure, "no converter is installed")
	return nil, cmp.Or(context.Cause(parent), problem.Usage(
		fmt.Sprintf("this provider does not take the %s image as it is, and %s", name, failure),
		fmt.Sprintf("install %s or ImageMagick, or save the image as a PNG or JPEG", install)))
}

// converted returns what a converter wrote: out.png, or for several pictures a series that starts at
// out-0.png or out-1.png. Files with other names hold depth maps and the like.
func converted(folder string) []still {
	if data, err := os.ReadFile(filepath.Join(folder, "out.png")); err == nil {
		return []still{{data}}
	}
	var pictures []still
	for number := 0; ; number++ {
		data, err := os.ReadFile(filepath.Join(folder, fmt.Sprintf("out-%d.png", number)))
		if err == nil {
			pictures = append(pictures, still{data})
		} else if number > 0 {
			return pictures
		}
	}
}
