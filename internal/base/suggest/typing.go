package suggest

import "strings"

// Cost says how unlikely it is that one name was typed for another.
type Cost int

// The costs of single slips. Any two cost more than any one.
const (
	Swap     Cost = 7  // two neighbouring letters change places
	Likely   Cost = 9  // a letter is left out or doubled, or the key beside it is struck
	AnySlip  Cost = 12 // any other letter is added or changed
	TwoSlips      = 2 * AnySlip
	// Far stands for every cost that is not worth working out.
	Far Cost = 1000
)

// Typing returns the cost of typing typed for name: a Damerau distance, weighted for a QWERTY keyboard.
// Letter case alone costs 1.
func Typing(typed, name string) Cost {
	const longest = 63
	if typed == name {
		return 0
	}
	if len(typed) > longest || len(name) > longest {
		return Far
	}
	typed, name = strings.ToLower(typed), strings.ToLower(name)
	// Only the last three rows of the table are needed. Lower case can be half as long again.
	var rows [3][2 * longest]Cost
	row := &rows[0]
	for j := range len(name) + 1 {
		row[j] = Cost(j) * Likely
	}
	for i := range len(typed) {
		older := &rows[(i+2)%3]
		old := row
		row = &rows[(i+1)%3]
		extra := AnySlip
		if i > 0 && typed[i] == typed[i-1] {
			extra = Likely
		}
		row[0] = old[0] + extra
		for j := range len(name) {
			row[j+1] = min(old[j]+mistake(typed[i], name[j]), old[j+1]+extra, row[j]+Likely)
			if i > 0 && j > 0 && typed[i] == name[j-1] && typed[i-1] == name[j] {
				row[j+1] = min(row[j+1], older[j-1]+Swap)
			}
		}
	}
	return max(row[len(name)], 1)
}

func mistake(struck, meant byte) Cost {
	const keys = "qwertyuiop asdfghjkl zxcvbnm"
	if struck == meant {
		return 0
	}
	at := strings.IndexByte(keys, struck)
	isLeftOfIt := at > 0 && keys[at-1] == meant
	isRightOfIt := at >= 0 && at+1 < len(keys) && keys[at+1] == meant
	if isLeftOfIt || isRightOfIt {
		return Likely
	}
	return AnySlip
}

// Cheapest returns the names, other than typed itself, that share the lowest cost within limit.
// They keep their order, without repeats. More than one means that spelling cannot decide.
func Cheapest(typed string, names []string, limit Cost) []string {
	var best []string
	seen := map[string]bool{typed: true}
	for _, name := range names {
		if gap := len(name) - len(typed); Cost(max(gap, -gap))*Likely > limit || seen[name] {
			continue
		}
		if cost := Typing(typed, name); cost <= limit {
			if cost < limit {
				best = best[:0]
				limit = cost
			}
			best = append(best, name)
			seen[name] = true
		}
	}
	return best
}
