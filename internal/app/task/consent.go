package task

import "context"

// projectSubject is the name under which consent to send projects to a host is kept.
func projectSubject(host string) string { return "projects " + host }

// standingConsent reports whether the project may go to host without a question, and whether that is settled.
func (r *run) standingConsent(host string) (allowed, settled bool) {
	if host == "" || r.Consented {
		return true, true
	}
	return r.Consent.Of(projectSubject(host))
}

// consented reports whether the model may see the project, and asks if the user has not said.
func (r *run) consented(ctx context.Context) (bool, error) {
	host := r.Agent.Client.PossibleDestinations(ctx)
	allowed, settled := r.standingConsent(host)
	terminal := r.streams.Terminal()
	if !settled {
		r.ownQuestions++
	}
	if !settled && terminal != nil {
		explanation := "To work on a task, nacre would send " + host + " the project's file names, git's state, " +
			"AGENTS.md, and the files and output that the model looks at, with secrets masked."
		var err error
		if allowed, settled, err = r.Consent.Ask(ctx, terminal, projectSubject(host), explanation); err != nil {
			return false, err
		}
	}
	if !allowed && terminal != nil {
		notice := "no file or output goes to " + host + ", so the model can only write one command"
		if settled {
			notice += "; delete " + r.Consent.File.Path + " to be asked again"
		}
		r.streams.Notice(notice)
	}
	return allowed, nil
}
