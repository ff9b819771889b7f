package attach

import (
	"slices"
	"testing"

	"nacre/internal/message"
	"nacre/internal/testkit/want"
)

func TestDescribe(t *testing.T) {
	note := File{"a", []message.Part{message.Text("short")}}
	photo := File{"b", []message.Part{imagePart(&message.Image{Data: make([]byte, 3<<20)})}}
	want.Equal(t, Describe([]File{note, photo}), "a and b (3 MB)")
	want.Equal(t, Describe(slices.Repeat([]File{note}, 7)), "a, a, a, a and 3 more (1 KB)")
}
