// Package secret keeps secrets on the machine. A Masker swaps each for a placeholder on the way
// to a model or a file, and swaps it back in what the model returns.
package secret

import (
	"strings"
	"sync"
)

// Masker knows the secrets of this process. It is safe for concurrent use.
type Masker struct {
	// SendsInClear is --no-mask: Outgoing leaves text as it is. It must be set before any other use.
	SendsInClear bool
	// KeepsPlaceholders is --no-restore: no secret is put back into an answer. It too must be set first.
	KeepsPlaceholders bool

	mu            sync.Mutex
	namer         namer
	byValue       map[string]*secret
	byPlaceholder map[string]*secret
	unnamed       []*secret // those that may lack a placeholder, since making one needs the key file
	known         knownSet
	met           []*secret // those of the known set that have been in a text, and their other forms
	recalled      recalled
	// invented holds what looks like a secret, but was written by the model.
	invented map[invention]bool
	// masked holds long results, each with the number of sought values that it is free of.
	masked map[string]int
	// origins holds where secrets were found, which decides where and how they may be put back.
	origins origins
}

// secret is a value that has been held or found.
type secret struct {
	value, placeholder string
	sought             bool      // it is in the known set, so it is masked wherever it appears
	met                bool      // it is in Masker.met
	forms              []*secret // as otherForms gives them, once it is sought
	unreported         bool      // it has been masked since the user was last told
	fromModel          bool      // it was first seen in a reply
}

// NewMasker returns a Masker whose placeholders are hashes under the key in the file keyPath, so
// they are the same in every run. Unless readOnly is set, the file is created when the first
// placeholder is needed.
func NewMasker(keyPath string, readOnly bool) *Masker {
	return &Masker{
		namer:   namer{keyPath: keyPath, readOnly: readOnly},
		byValue: map[string]*secret{}, byPlaceholder: map[string]*secret{},
		invented: map[invention]bool{}, masked: map[string]int{},
	}
}

// Hold adds secrets, to be masked wherever they appear. Dummies and short words such as "none" are
// ignored, since masking those would garble ordinary text.
func (m *Masker) Hold(values ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, value := range values {
		isLongEnough := len(value) >= 8 || (len(value) >= shortestKnown && digit.count(value) > 0)
		if !isLongEnough || dummies.hasFold(value) {
			continue
		}
		held := m.remember(value)
		if commonPasswords.hasFold(value) {
			continue
		}
		m.seek(held)
		for _, form := range disguises(value) {
			m.seek(m.remember(form))
		}
	}
}

// Conceal returns the placeholder for a value that nacre made and that no model may see, however short.
func (m *Masker) Conceal(value string) string {
	m.Hold(value)
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.name(m.remember(value))
}

// HoldVariable holds the value of an environment variable, if its name says that it is a secret.
func (m *Masker) HoldVariable(name, value string) {
	value = strings.TrimSpace(value)
	if len(value) < 8 || !hasStem(name) {
		return
	}
	a := assignment{name: strings.ToUpper(name), joint: tight}
	a.strength = max(strengthOf(name), strengthOf(a.name))
	if a.fits(value) {
		m.Hold(value)
	}
}

// Mask returns text with a placeholder for each secret, and remembers those that it finds.
// Masking the result again changes nothing, and if it is long costs next to nothing.
func (m *Masker) Mask(text string) string { return m.mask(text, byUser) }

// MaskReply is Mask for what a model wrote. It masks known values, tokens and private keys. Anything
// else that looks like a secret is the model's invention, which Mask too leaves alone under that name.
func (m *Masker) MaskReply(text string) string { return m.mask(text, byModel) }

// MaskKnown masks only the values that are held or remembered. It suits a fragment, which rules would misread.
func (m *Masker) MaskKnown(text string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.replace(text, 0, m.withKnown(nil, text, 0), byModel)
}

// Outgoing is Mask for text that is on its way to a model, such as a command's output. With
// SendsInClear it returns text, but still learns its secrets, to keep them out of what is stored.
func (m *Masker) Outgoing(text string) string {
	masked := m.Mask(text)
	if m.SendsInClear {
		return text
	}
	return masked
}

// Reveal returns the secret that a placeholder stands for, if this process has held or seen it.
func (m *Masker) Reveal(placeholder string) (string, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if found := m.resolve(placeholder); found != nil {
		return found.value, true
	}
	return "", false
}

// Unreported returns the placeholders in masked text whose secrets have been masked since it last
// returned them. So it leaves out one that is only quoted.
func (m *Masker) Unreported(masked string) []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	var fresh []string
	for at := nextPlaceholder(masked, 0); at < len(masked); at = nextPlaceholder(masked, at+placeholderLength) {
		if found := m.byPlaceholder[masked[at:at+placeholderLength]]; found != nil && found.unreported {
			found.unreported = false
			fresh = append(fresh, found.placeholder)
		}
	}
	return fresh
}

func (m *Masker) remember(value string) *secret {
	found := m.byValue[value]
	if found == nil {
		found = &secret{value: strings.Clone(value)}
		m.byValue[found.value] = found
		m.unnamed = append(m.unnamed, found)
	}
	return found
}

// seek has a secret masked wherever it appears, in its other forms too.
func (m *Masker) seek(s *secret) {
	if s.sought {
		return
	}
	for _, form := range otherForms(s.value) {
		s.forms = append(s.forms, m.remember(form))
	}
	for _, form := range append(s.forms, s) {
		if !form.sought {
			form.sought = true
			m.known.add(form.value)
		}
	}
}

// meet notes that a secret has been in a text, so that it gets a fingerprint if it is sought.
func (m *Masker) meet(s *secret) {
	if s.met || !s.sought {
		return
	}
	s.met = true
	m.met = append(m.met, s)
	for _, form := range s.forms {
		m.meet(form)
	}
}

func (m *Masker) name(s *secret) string {
	if s.placeholder == "" {
		s.placeholder = m.namer.placeholder(s.value)
		m.byPlaceholder[s.placeholder] = s
	}
	return s.placeholder
}

func (m *Masker) resolve(placeholder string) *secret {
	for _, s := range m.unnamed {
		m.name(s)
	}
	m.unnamed = nil
	return m.byPlaceholder[placeholder]
}
