package amount

import (
	"testing"

	"nacre/internal/testkit/want"
)

func TestWording(t *testing.T) {
	want.Equal(t, []string{Of(1, "file"), Of(0, "file"), Of(1234567, "file")}, []string{"1 file", "0 files", "1,234,567 files"})
	want.Equal(t, []string{Bytes(1), Bytes(1023), Bytes(1024), Bytes(1<<20 - 1), Bytes(500 << 20), Bytes(1288490189)},
		[]string{"1 byte", "1,023 bytes", "1 KB", "1 MB", "500 MB", "1.2 GB"})
	want.Equal(t, []string{Files(2, 0), Files(1, 2048)}, []string{"2 files", "1 file, 2 KB"})
	names := []string{"a", "b", "c", "d"}
	want.Equal(t, []string{List(names[:1], 3), List(names[:3], 3), List(names, 3), names[2]}, []string{"a", "a, b and c", "a, b and 2 more", "c"})
}
