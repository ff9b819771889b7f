package sessions

import (
	"context"

	"nacre/internal/agent"
	"nacre/internal/agent/role"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/message"
	"nacre/internal/session"
)

// Opener readies a conversation, new or resumed, for its next message.
type Opener struct {
	Store session.Store
	Roles role.Library
	// Config has the aliases and the providers that a model's name may refer to.
	Config *config.Config
	// Instructions returns the system prompt, with the role's live context.
	Instructions func(context.Context, Steering) (message.Instructions, error)
	NewAgent     func(*llm.Client, *session.Writer) *agent.Agent
	// StartLog copies a session to the log file, if there is one, until stop is called.
	StartLog func(*session.Writer) (stop func(), err error)
}

// Request says which conversation to open, and what the user has asked to be different in it.
type Request struct {
	Kind session.Kind // of the front end
	// ID is the session to resume, Name one to resume or else to start, and Last asks for the most
	// recent. With none of them, it is a new one.
	ID     string
	Name   string
	Last   bool
	Flags  provider.Flags
	Change Change
	// Connect is given Flags, with what they leave open taken from the conversation that is resumed.
	Connect func(ctx context.Context, flags provider.Flags, earlier session.Conversation) (*llm.Client, error)
}

// Opened is a conversation that is ready.
type Opened struct {
	Agent        *agent.Agent
	Conversation *agent.Conversation
	Steering     Steering
	// Moved is set if the conversation was last held with another provider or model.
	Moved bool
	// Close ends the log, and lets another process continue the session.
	Close func()
}

// Open keeps a resumed conversation's provider, model and steering, unless request names others.
func (o Opener) Open(ctx context.Context, request Request) (_ Opened, err error) {
	record, earlier, err := o.openSession(request)
	if err != nil {
		return Opened{}, err
	}
	defer func() {
		if err != nil {
			record.Close()
		}
	}()
	steering, asked, err := o.Steer(earlier, request.Change, request.Flags)
	if err != nil {
		return Opened{}, err
	}
	flags := asked.Continuing(earlier.Provider, earlier.Model)
	client, err := request.Connect(ctx, flags, earlier)
	keptProvider := asked.Provider == "" && earlier.Provider != ""
	if keptProvider && problem.Status(err) == problem.StatusUsage {
		const advice = "the conversation was held with %s; set that up again, or move it to another with %s"
		err = problem.WithHint(err, hint.Format(advice, earlier.Provider, hint.ChooseProvider{}))
	}
	if err != nil {
		return Opened{}, err
	}
	system, err := o.Instructions(ctx, steering)
	if err != nil {
		return Opened{}, err
	}

	// A question that took the default model goes on taking it, and its settings are for it alone.
	// A chat stays as it was shown.
	choice := steering.Choice(client.Endpoint.Provider, client.Model)
	if request.Kind != session.Chat {
		choice.Model = flags.Model
		choice.Settings = earlier.Settings
	}
	opened, err := o.ready(record, client, steering, choice)
	if err != nil {
		return Opened{}, err
	}
	opened.Conversation = opened.Agent.Resume(system, earlier.Messages)
	opened.Conversation.Sampling = steering.Sampling()
	opened.Moved = choice.Provider != earlier.Provider || choice.Model != earlier.Model
	return opened, nil
}

// Steer returns the earlier conversation's steering after change, and the model that is asked for: by flags, or
// else by a role that is newly taken on. The role that the conversation had has chosen its model already.
func (o Opener) Steer(
	earlier session.Conversation, change Change, flags provider.Flags,
) (Steering, provider.Flags, error) {
	kept, lost := resumed(earlier, o.Roles)
	if lost != nil && change.Role == "" {
		o.Store.Warn("going on without the conversation's role: " + lost.Error())
	}
	steering, err := kept.With(change, o.Roles)
	if err != nil {
		return steering, flags, err
	}
	taken := steering.Role
	if taken.Name == earlier.Role {
		taken = role.Role{}
	}
	flags, err = flags.OrElse(taken.Provider, taken.Model, o.Config)
	return steering, flags, err
}

// NewChat starts a conversation with a model and a steering that are in use already.
func (o Opener) NewChat(client *llm.Client, system message.Instructions, steering Steering) (Opened, error) {
	choice := steering.Choice(client.Endpoint.Provider, client.Model)
	opened, err := o.ready(o.Store.New(session.Chat), client, steering, choice)
	opened.Conversation = &agent.Conversation{System: system, Sampling: steering.Sampling()}
	return opened, err
}

func (o Opener) openSession(request Request) (*session.Writer, session.Conversation, error) {
	switch {
	case request.ID != "":
		return o.Store.Open(request.ID)
	case request.Name != "" && request.Last:
		return nil, session.Conversation{}, problem.Usage("-c and -s both choose the conversation", "leave out -c")
	case request.Name != "":
		return o.Store.OpenNamed(request.Name, request.Kind)
	case request.Last:
		return o.Store.Continue()
	}
	return o.Store.New(request.Kind), session.Conversation{}, nil
}

// ready starts the log and records the choices. The result has no Conversation yet.
func (o Opener) ready(
	record *session.Writer, client *llm.Client, steering Steering, choice session.Entry,
) (Opened, error) {
	stopLog, err := o.StartLog(record)
	if err != nil {
		return Opened{}, err
	}
	record.Write(choice)
	end := func() {
		stopLog()
		record.Close()
	}
	return Opened{Agent: o.NewAgent(client, record), Steering: steering, Close: end}, nil
}
