// Package calc evaluates arithmetic with Python's operators and precedence. An expression is parsed,
// never executed, and the work it may cause is bounded.
//
// Rational results are exact. Any other value comes from package math, and carries a bound on its
// error through the rest of the arithmetic. Only the digits that the bound leaves certain are printed.
package calc

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

const (
	maxLength = 10_000        // bytes in an expression
	maxDepth  = 200           // levels of nesting
	maxDigits = 100_000       // either side of the point, in any value along the way
	maxBits   = 332_193       // maxDigits in binary
	maxWork   = 1_000_000_000 // roughly, multiplications of one machine word by another
)

// Evaluate returns the value of expression. Remarks, such as that the value is approximate, follow it
// in parentheses.
func Evaluate(ctx context.Context, expression string) (result string, err error) {
	if len(expression) > maxLength {
		return "", fmt.Errorf("the expression is too long: the limit is %d bytes", maxLength)
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	m := &machine{ctx: ctx}
	result, remarks := m.format(parse(m, scan(expression)))
	remarks = append(remarks, m.remarks...)
	if len(remarks) > 0 {
		result += " (" + strings.Join(remarks, "; ") + ")"
	}
	return result, nil
}

// failure is the panic that abandons an expression, so that formulas can be written as formulas.
type failure struct{ err error }

func failf(format string, values ...any) failure { return failure{fmt.Errorf(format, values...)} }

func tooLarge() failure {
	return failf("the result is too large: the limit is %d digits", maxDigits)
}

func tooSmall() failure {
	return failf("the result is too close to zero: the limit is 1e-%d", maxDigits)
}

func imprecise() failure {
	return failf("the result cannot be computed accurately: a value along the way is too large or cancels too closely")
}

// machine does the arithmetic of one expression. Its methods panic with a failure.
type machine struct {
	ctx     context.Context
	work    int64
	assumed bool     // two values were taken for equal, so no result is known to be exact
	remarks []string // on notation that the writer may have meant otherwise
}

// spend accounts for multiplying numbers of these sizes in bits, so many times, before it is done.
func (m *machine) spend(times, bits, otherBits int) {
	if m.ctx.Err() != nil {
		panic(failure{context.Cause(m.ctx)})
	}
	m.work += int64(times) * int64(bits/64+4) * int64(otherBits/64+4)
	if m.work > maxWork {
		panic(failf("the expression needs too much work: use smaller numbers or fewer steps"))
	}
}

func (m *machine) remark(text string) {
	if !slices.Contains(m.remarks, text) {
		m.remarks = append(m.remarks, text)
	}
}
