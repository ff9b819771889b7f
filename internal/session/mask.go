package session

import (
	"maps"
	"slices"

	"nacre/internal/message"
	"nacre/internal/secret"
)

// withFingerprints adds to line the fingerprints of the secrets found since the last call. They
// are for resuming, so a log, which is made to be shown, has none.
func (w *Writer) withFingerprints(line []byte) []byte {
	fresh := w.store.Masker.Fingerprints(w.fingerprinted)
	if len(fresh) == 0 {
		return line
	}
	w.fingerprinted += len(fresh)
	return append(line, w.encode(Entry{Type: Fingerprints, Version: secret.FingerprintVersion, Fingerprints: fresh})...)
}

// maskedChoice returns entry with the user's text in a Choice masked.
func maskedChoice(entry Entry, masker *secret.Masker) Entry {
	if entry.System != nil {
		entry.System = new(masker.Mask(*entry.System))
	}
	entry.Settings = slices.Clone(entry.Settings)
	for i, setting := range entry.Settings {
		entry.Settings[i] = masker.MaskKnown(setting)
	}
	entry.Variables = maps.Clone(entry.Variables)
	for name, value := range entry.Variables {
		entry.Variables[name] = masker.Mask(value)
	}
	return entry
}

// Masked returns m as it may be stored, masked by the rules for its author.
func Masked(m message.Message, masker *secret.Masker) message.Message {
	if m.Role != message.Assistant {
		return m.MapText(masker.Mask)
	}
	// Signed reasoning is kept as it is. But a model that was sent secrets may have repeated one
	// there, and then the signature has to go.
	if masker.SendsInClear {
		m.Parts = slices.Clone(m.Parts)
		for i, part := range m.Parts {
			text := part.Text + "\n" + string(part.Opaque)
			if part.Kind == message.ReasoningPart && masker.MaskReply(text) != text {
				m.Parts[i].Signature = ""
				m.Parts[i].Opaque = nil
			}
		}
	}
	return m.MapText(masker.MaskReply)
}
