package tools

import (
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Models often put a number or a boolean in quotes, or leave them off digits that are text, so these types accept that.
type (
	literal string
	decimal string
	count   struct {
		value int
		given bool
	}
	choice struct{ refused bool }
)

func (l *literal) UnmarshalJSON(text []byte) error {
	switch jsontext.Value(text).Kind() {
	case '0':
		*l = literal(text)
		return nil
	case '"':
		return json.Unmarshal(text, (*string)(l))
	}
	return errors.New("not text")
}

func (d *decimal) UnmarshalJSON(text []byte) error {
	*d = decimal(strings.Trim(string(text), `"`))
	return nil
}

func (c *count) UnmarshalJSON(text []byte) (err error) {
	c.given = string(text) != "null"
	if c.given {
		c.value, err = strconv.Atoi(strings.TrimSuffix(strings.Trim(string(text), `"`), ".0"))
	}
	return err
}

// within returns the count, or usual if there is none, brought into the range from 1 to most.
func (c count) within(usual, most int) int {
	if c.value > 0 {
		usual = c.value
	}
	return max(min(usual, most), 1)
}

func (c *choice) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	wanted, err := strconv.ParseBool(strings.Trim(string(text), `"`))
	c.refused = !wanted
	return err
}
