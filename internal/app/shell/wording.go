package shell

import "nacre/internal/base/hint"

// wording names the assisted shell's verbs in hints. Its model and provider are chosen when it starts.
func wording(action hint.Action) string {
	switch action.(type) {
	case hint.Undo:
		return "UNDO()"
	case hint.ChooseModel, hint.ChooseProvider:
		return hint.Command("nacre", "shell", action.OnCommandLine())
	}
	return action.OnCommandLine()
}
