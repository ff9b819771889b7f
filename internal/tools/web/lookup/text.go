package lookup

import (
	"fmt"
	"slices"
	"strings"

	"nacre/internal/tools/web/plain"
)

// distinct returns each of texts once, on one line, leaving out blank ones.
func distinct(texts ...string) []string {
	var result []string
	seen := map[string]bool{"": true}
	for _, text := range texts {
		text = plain.Line(text)
		if !seen[text] {
			seen[text] = true
			result = append(result, text)
		}
	}
	return result
}

// join joins the parts that are not empty.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// first returns at most the first count of items.
func first[T any](items []T, count int) []T { return items[:min(count, len(items))] }

// fill formats values, or returns "" if the service left one out.
func fill(format string, values ...string) string {
	if slices.Contains(values, "") {
		return ""
	}
	arguments := make([]any, len(values))
	for i, value := range values {
		arguments[i] = plain.Line(value)
	}
	return fmt.Sprintf(format, arguments...)
}
