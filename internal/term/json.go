package term

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/safetext"
)

// WriteJSON writes value to out as one line of JSON.
func WriteJSON[T any](out *Output, value T) error {
	encoded, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	out.Line(Plain.Span(safetext.JSON(encoded)))
	return out.Err()
}
