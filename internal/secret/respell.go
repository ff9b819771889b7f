package secret

import (
	"slices"
	"strings"

	"nacre/internal/secret/notation"
)

// Respell returns a command with placeholders for its secrets as the programs in it must get them:
// escaped for JSON in the body of a request, say, or quoted for a YAML file that it writes. The
// shell's own quoting is left to whoever puts the values in. A placeholder that is not held stays.
func (m *Masker) Respell(command string) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if remnant := m.damaged(command); remnant != "" {
		return command, &Unrestored{remnant, Altered}
	}
	var insertions []insertion
	for found := range wholeMentions(command) {
		made, fault := m.spell(command, found, notation.InCommand)
		switch {
		case fault == nil:
			made.spelling = m.name(m.variantOf(made.secret, made.spelling))
		case fault.Obstacle == NotHeld:
			made = insertion{start: found.start, end: found.end, spelling: placeholderPrefix + found.digits}
		default:
			return command, fault
		}
		insertions = append(insertions, made)
	}
	respelt, _ := inserted(command, 0, insertions)
	return respelt, nil
}

// variantOf returns the secret for another spelling of original, which is masked as widely as that is.
func (m *Masker) variantOf(original *secret, spelling string) *secret {
	variant := m.remember(spelling)
	if original.sought && len(spelling) >= shortestKnown {
		m.seek(variant)
	}
	return variant
}

// RestoreAddress returns an address as it was before it was masked. It fails unless each secret was
// taken out of this very address, so a placeholder that was moved or quoted gets nothing.
func (m *Masker) RestoreAddress(masked string) (address string, restored bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for at := nextPlaceholder(masked, 0); at < len(masked); at = nextPlaceholder(masked, at+placeholderLength) {
		placeholder := masked[at : at+placeholderLength]
		inThisAddress := func(seen sighting) bool {
			return seen.at >= at && strings.HasPrefix(seen.text[seen.at-at:], masked)
		}
		if !slices.ContainsFunc(m.origins.find(digitsOf(placeholder)).sightings, inThisAddress) {
			return "", false
		}
		// The site may repeat it anywhere.
		if held := m.resolve(placeholder); len(held.value) >= shortestKnown {
			m.seek(held)
		}
	}
	return m.unmasked(masked), true
}
