package wire

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// checkShape refuses a large event that would cost many times its size to decode: each {} in a list
// becomes a whole struct, and each level of nesting may be read again. Bad syntax is left to Decode.
func checkShape(data []byte) error {
	const deepest, mostTokens = 100, 250_000
	if len(data) <= readSize {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), lenient)
	for range mostTokens {
		if _, err := decoder.ReadToken(); err != nil {
			return nil
		}
		if decoder.StackDepth() > deepest {
			return fmt.Errorf("it is nested over the limit of %d levels", deepest)
		}
	}
	return fmt.Errorf("it is over the limit of %d JSON tokens", mostTokens)
}
