package session

import (
	"slices"

	"nacre/internal/message"
	"nacre/internal/secret"
)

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
			if text := part.Text + "\n" + string(part.Opaque); part.Kind == message.ReasoningPart && masker.MaskReply(text) != text {
				m.Parts[i].Signature, m.Parts[i].Opaque = "", nil
			}
		}
	}
	return m.MapText(masker.MaskReply)
}
