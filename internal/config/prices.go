package config

import (
	"errors"
	"math"
)

// Dollars is an amount of US dollars.
type Dollars float64

// UnmarshalTOML accepts a number that is not negative.
func (d *Dollars) UnmarshalTOML(value any) error {
	amount, isNumber := value.(float64)
	if whole, isWhole := value.(int64); isWhole {
		amount = float64(whole)
		isNumber = true
	}
	if !isNumber || amount < 0 || math.IsNaN(amount) || math.IsInf(amount, 0) {
		return errors.New("that must be a number of US dollars with no sign or quotes, such as 20 or 0.15")
	}
	*d = Dollars(amount)
	return nil
}

// Price is a [prices.MODEL] table, for a million tokens. It counts only once it has both amounts.
type Price struct {
	Input  *Dollars `toml:"input"`
	Output *Dollars `toml:"output"`
}
