package proc

// pause has nothing to do, since Windows has no job control.
func (p *process) pause() (resume func()) { return func() {} }
