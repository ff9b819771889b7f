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
	// Literal is an argument that is text.
	Literal string
	decimal string
	// Count is an argument that is a whole number, and may be left out.
	Count struct {
		value int
		given bool
	}
	choice struct{ refused bool }
	// Switch is an argument that is true or false, and false if it is left out.
	Switch bool
)

// UnmarshalJSON takes a string or a number.
func (l *Literal) UnmarshalJSON(text []byte) error {
	switch jsontext.Value(text).Kind() {
	case '0':
		*l = Literal(text)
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

// UnmarshalJSON takes a number, with or without quotes.
func (c *Count) UnmarshalJSON(text []byte) (err error) {
	c.given = string(text) != "null"
	if c.given {
		c.value, err = strconv.Atoi(strings.TrimSuffix(strings.Trim(string(text), `"`), ".0"))
	}
	return err
}

// Within returns the count, or usual if there is none, brought into the range from 1 to most.
func (c Count) Within(usual, most int) int {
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

// UnmarshalJSON takes a boolean, with or without quotes.
func (s *Switch) UnmarshalJSON(text []byte) error {
	given := choice{refused: true}
	err := given.UnmarshalJSON(text)
	*s = Switch(!given.refused)
	return err
}
