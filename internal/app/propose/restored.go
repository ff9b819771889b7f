package propose

// reportRestored accounts for the secrets in the model's words. A placeholder that stayed in them
// is no failure of the task, whose command is checked on its own.
func (p *Proposer) reportRestored(shown string) {
	notify := p.Display.Streams.Notice
	if err := p.Agent.ReportRestored(shown, notify); err != nil {
		notify(err.Error())
	}
}
