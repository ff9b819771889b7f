package web

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"nacre/internal/amount"
)

// TooLarge reports a body over its limit in bytes.
type TooLarge struct{ Limit int64 }

func (t *TooLarge) Error() string { return "the response is larger than " + amount.Bytes(t.Limit) }

// ReadBody returns the whole body of response, or [TooLarge] as soon as it is known to pass limit
// after decompression. The caller closes the body.
func ReadBody(response *http.Response, limit int64) ([]byte, error) {
	if response.ContentLength > limit {
		return nil, &TooLarge{limit}
	}
	// The transport removes this header when it has undone the one encoding that it asks for.
	switch encoding := strings.ToLower(response.Header.Get("Content-Encoding")); encoding {
	case "br", "zstd", "deflate", "compress", "gzip", "x-gzip":
		return nil, fmt.Errorf("the response is compressed with %s, which was not asked for", encoding)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if err != nil {
		return nil, fmt.Errorf("the response was cut short: %w", err)
	}
	if int64(len(data)) > limit {
		return nil, &TooLarge{limit}
	}
	return data, nil
}
