package agent

import (
	"nacre/internal/message"
	"nacre/internal/secret"
	"nacre/internal/session"
)

// relay takes the pieces of a reply to the record, masked, and then to the listener, restored. In
// that order, whatever the user has seen survives a kill.
type relay struct {
	agent    *Agent
	listener Listener

	kind               message.Kind
	masking, restoring *secret.Stream
}

func (r *relay) pass(piece message.Part) error {
	if piece.Kind != r.kind {
		if err := r.flush(); err != nil {
			return err
		}
		r.kind = piece.Kind
		r.masking = r.agent.Masker.Masking()
		r.restoring = r.agent.restoring()
	}
	return r.show(r.record(piece.Text, r.masking.Write(piece.Text)))
}

func (r *relay) flush() error {
	if r.kind == "" {
		return nil
	}
	return r.show(r.record("", r.masking.Flush()) + r.restoring.Flush())
}

// record writes the masked text that piece has settled, and returns what may now be shown.
func (r *relay) record(piece, masked string) string {
	if masked != "" {
		r.agent.Record.Write(session.Entry{Type: session.Delta, Part: r.kind, Text: masked})
	}
	if r.agent.Masker.SendsInClear {
		return r.restoring.Write(piece)
	}
	return r.restoring.Write(masked)
}

func (r *relay) show(text string) error {
	if text == "" {
		return nil
	}
	return r.listener.Part(message.Part{Kind: r.kind, Text: text})
}
