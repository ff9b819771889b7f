package hint

// Action is something that the user can do, and that front ends offer in different ways.
type Action interface {
	// OnCommandLine returns what to type in an ordinary shell. A front end that has no way of its own
	// falls back on it.
	OnCommandLine() string
}

// The actions that more than one front end can be asked to word.
type (
	// ChooseModel is using another model.
	ChooseModel struct{}
	// ChooseProvider is using another provider.
	ChooseProvider struct{}
	// ListModels is seeing the provider's models.
	ListModels struct{}
	// ListSessions is seeing the saved sessions.
	ListSessions struct{}
	// Diagnose is checking the provider and its settings.
	Diagnose struct{}
	// Undo is taking back the command that has just run, whose checkpoint has that ID.
	Undo struct{ ID string }
)

// OnCommandLine implements [Action].
func (ChooseModel) OnCommandLine() string { return "-m" }

// OnCommandLine implements [Action].
func (ChooseProvider) OnCommandLine() string { return "-p" }

// OnCommandLine implements [Action].
func (ListModels) OnCommandLine() string { return Command("nacre", "models") }

// OnCommandLine implements [Action].
func (ListSessions) OnCommandLine() string { return Command("nacre", "sessions") }

// OnCommandLine implements [Action].
func (Diagnose) OnCommandLine() string { return Command("nacre", "doctor") }

// OnCommandLine implements [Action].
func (u Undo) OnCommandLine() string { return Command("nacre", "undo", u.ID) }
