package interp

import "nacre/internal/gate/risk/programs"

// A checkpoint ends when the command does, so undo records nothing of a job that outlives it.

// enterSubshell returns the state to go back to. The new shell cannot wait for the jobs of the old.
func (w *walker) enterSubshell() (outer state) {
	outer = w.state
	w.hasJobs = false
	return outer
}

func (w *walker) leaveSubshell(outer state) {
	w.abandonJobs()
	if w.dialect == "fish" { // it has none
		w.orElse(outer)
	} else {
		w.state = outer
	}
}

// leaveJob is leaveSubshell for a statement that ends in &.
func (w *walker) leaveJob(outer state) {
	w.leaveSubshell(outer)
	w.hasJobs = true
}

// abandonJobs is for the end of a shell.
func (w *walker) abandonJobs() {
	if w.hasJobs {
		w.Pass("detaches", "&")
	}
}

// wait is known to see every job end only if it names none.
func (w *walker) wait(c *programs.Call) {
	if len(c.Args) == 0 {
		w.hasJobs = false
	}
}

func (w *walker) exit(c *programs.Call) {
	w.numbers(c)
	w.abandonJobs()
}
