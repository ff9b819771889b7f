package web

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"nacre/internal/base/amount"
)

// TooLargeError is the failure to read a response of more than Limit bytes.
type TooLargeError struct{ Limit int64 }

func (e TooLargeError) Error() string {
	return "the response is larger than " + amount.Bytes(e.Limit) + " (limits.page_bytes)"
}

// readBody returns the whole body of response, or fails as soon as it is known to pass limit after
// decompression. The caller closes the body.
func readBody(response *http.Response, limit int64) ([]byte, error) {
	tooLarge := TooLargeError{limit}
	if response.ContentLength > limit {
		return nil, tooLarge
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
		return nil, tooLarge
	}
	return data, nil
}
