package secret

import (
	"slices"
	"strconv"
)

// FingerprintVersion changes when a Fingerprint is computed in another way.
const FingerprintVersion = 1

// Fingerprint lets a later process recognise a secret without holding it. The placeholder, which is
// a keyed hash of the value, decides. The rest says where it is worth computing.
type Fingerprint struct {
	Placeholder string `json:"placeholder"`
	Length      int    `json:"length"`
	// Hint is a keyed hash of the value's first bytes, too short to tell what they are.
	Hint uint16 `json:"hint"`
}

// recalled is the secrets of earlier processes.
type recalled struct {
	placeholders map[string]bool
	lengths      map[uint16][]int // by hint
	hints        *[1 << 16]bool   // the keys of lengths, for speed
}

// Fingerprints returns those of the secrets that have been found and are masked wherever they
// appear, in the order of their finding and without the first skip.
func (m *Masker) Fingerprints(skip int) []Fingerprint {
	m.mu.Lock()
	defer m.mu.Unlock()
	if skip >= len(m.met) {
		return nil
	}
	var prints []Fingerprint
	key := m.hintKey()
	for _, s := range m.met[skip:] {
		prints = append(prints, Fingerprint{m.name(s), len(s.value), hintOf(s.value, key)})
	}
	return prints
}

// Recall has the secrets with those fingerprints masked wherever they appear.
func (m *Masker) Recall(prints []Fingerprint) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, one := range prints {
		if one.Length < shortestKnown {
			continue
		}
		if m.recalled.hints == nil {
			m.recalled = recalled{map[string]bool{}, map[uint16][]int{}, new([1 << 16]bool)}
		}
		m.recalled.placeholders[one.Placeholder] = true
		m.recalled.hints[one.Hint] = true
		if lengths := m.recalled.lengths[one.Hint]; !slices.Contains(lengths, one.Length) {
			m.recalled.lengths[one.Hint] = append(lengths, one.Length)
		}
	}
}

// recognise makes known each recalled secret that is in text.
func (m *Masker) recognise(text string) {
	hints := m.recalled.hints
	if hints == nil {
		return
	}
	key := m.hintKey()
	for at := 0; at+shortestKnown <= len(text); at++ {
		hint := hintOf(text[at:], key)
		if !hints[hint] {
			continue
		}
		for _, length := range m.recalled.lengths[hint] {
			if value := upTo(text[at:], length); m.recalled.placeholders[m.namer.placeholder(value)] {
				m.seek(m.remember(value))
			}
		}
	}
}

// hintKey derives an odd multiplier from the key of the placeholders.
func (m *Masker) hintKey() uint64 {
	derived := func(purpose string) uint64 {
		number, _ := strconv.ParseUint(m.namer.placeholder(purpose)[len(placeholderPrefix):], 16, 64)
		return number
	}
	return derived("\x00hint, high")<<32 ^ derived("\x00hint, low") | 1
}

// hintOf is a multiply-shift hash of the first shortestKnown bytes.
func hintOf(value string, key uint64) uint16 {
	_ = value[shortestKnown-1]
	low := uint32(value[0]) | uint32(value[1])<<8 | uint32(value[2])<<16 | uint32(value[3])<<24
	high := uint16(value[4]) | uint16(value[5])<<8
	return uint16((uint64(low) | uint64(high)<<32) * key >> 48)
}
