package gate

import (
	"context"

	"nacre/internal/gate/checkpoint"
)

// User is the gate's way to whoever it works for.
type User interface {
	Approver
	Observer
}

// Approver gives or withholds approval. An error, such as there being nobody to ask, withholds it.
type Approver interface {
	// Approve answers a question about the assessments that were last presented.
	Approve(context.Context, Question) (Answer, error)
	// ApproveUnprotected says whether an approved action goes ahead, although its checkpoint failed or
	// falls short.
	ApproveUnprotected(context.Context, Shortfall) (bool, error)
}

// Observer is told what the gate is doing.
type Observer interface {
	// Present is given an offer's assessments before anything is asked or done about them. If stale is set,
	// the action has been approved once, and has come to mean more since.
	Present(assessments []Assessment, stale bool)
	// Working is called as a stage begins that may be slow, and stop as it ends. progress may be nil.
	Working(stage Stage, progress *checkpoint.Progress) (stop func())
	// Protected is called once the checkpoint for an action has been taken, or has failed.
	Protected(*Protection)
	// Finished is called after each action that was carried out.
	Finished(Result)
}

// Stage is a piece of the gate's own work.
type Stage int

// The stages.
const (
	Surveying     Stage = iota // finding what a checkpoint would cover
	Checkpointing              // taking it
	Comparing                  // finding what the action changed
	Previewing
)

// Shortfall is why an action could not be wholly undone.
type Shortfall int

// The shortfalls.
const (
	NoShortfall      Shortfall = iota
	NoCheckpoint               // it could not be taken
	LessThanForecast           // it holds less than the user was shown
	NotAllCovered              // it misses something that the action is known to change, or part of a risky one
)

// Question asks what to do with an offer.
type Question struct {
	Assessments []Assessment
	// EnterApproves is set if a bare Enter may stand for Run.
	EnterApproves bool
	// These say whether Auto, Tell, and Revise and Explain are among the answers.
	OffersAuto, OffersTell, OffersModel bool
	OffersAlways                        bool
	// AfterRefusal asks whether to undo a confined command that was refused something, and run it free.
	AfterRefusal bool
}

// Answer is a decision about some of a question's actions.
type Answer struct {
	Decision Decision
	// Chosen holds indexes into the question's assessments. With none, the answer is Decline.
	Chosen []int
	// Text is the new command for Amend, or the change that is wanted for Revise. If it is empty, the
	// offer is made again as it was.
	Text string
}

// Decision is what the user did with an offer.
type Decision string

// The decisions that end a visit to the gate. After Revise and Explain the offer is still open.
const (
	Run     Decision = "run"
	Decline Decision = "decline"
	Copy    Decision = "copy"
	Revise  Decision = "revise"
	Explain Decision = "explain"
)

// The decisions that the gate deals with itself, and so are in no Outcome.
const (
	Amend  Decision = "edit"   // put the user's own text in place of a command
	Auto   Decision = "auto"   // from now on carry out safe actions unasked, and unknown ones confined
	Always Decision = "always" // Run, and in this project never ask about this very command again
	Tell   Decision = "tell"   // Run, and let the output go to the model

	autoRun Decision = "auto-run"
)
