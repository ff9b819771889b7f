package sessions

import (
	"context"

	"nacre/internal/agent"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/message"
	"nacre/internal/session"
)

// Opener readies a conversation, new or resumed, for its next message.
type Opener struct {
	Store session.Store
	// Instructions returns the system prompt for the role asked for, or else the one resumed, if any.
	Instructions func(ctx context.Context, asked, resumed string) (_ message.Instructions, roleName string, _ error)
	NewAgent     func(*llm.Client, *session.Writer) *agent.Agent
	// StartLog copies a session to the log file, if there is one, until stop is called.
	StartLog func(*session.Writer) (stop func(), err error)
}

// Request says which conversation to open, and what the user has asked to be different in it.
type Request struct {
	Kind session.Kind // of the front end
	// ID is the session to resume, Name one to resume or else to start, and Last asks for the most
	// recent. With none of them, it is a new one.
	ID    string
	Name  string
	Last  bool
	Flags provider.Flags
	Role  string
	// Connect is given Flags, with what they leave open taken from the conversation that is resumed.
	Connect func(ctx context.Context, flags provider.Flags, earlier session.Conversation) (*llm.Client, error)
}

// Opened is a conversation that is ready.
type Opened struct {
	Agent        *agent.Agent
	Conversation *agent.Conversation
	Role         string
	// Moved is set if the conversation was last held with another provider or model.
	Moved bool
	// Close ends the log, and lets another process continue the session.
	Close func()
}

// Open keeps a resumed conversation's provider, model and role, unless request names others.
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
	flags := request.Flags.Continuing(earlier.Provider, earlier.Model)
	client, err := request.Connect(ctx, flags, earlier)
	keptProvider := request.Flags.Provider == "" && earlier.Provider != ""
	if keptProvider && problem.Status(err) == problem.StatusUsage {
		const advice = "the conversation was held with %s; set that up again, or move it to another with %s"
		err = problem.WithHint(err, hint.Format(advice, earlier.Provider, hint.ChooseProvider{}))
	}
	if err != nil {
		return Opened{}, err
	}
	system, role, err := o.Instructions(ctx, request.Role, earlier.Role)
	if err != nil {
		return Opened{}, err
	}

	// A question that took the default model goes on taking it. A chat stays with the one that it showed.
	model := flags.Model
	if request.Kind == session.Chat {
		model = client.Model
	}
	opened, err := o.ready(record, client, model, role)
	if err != nil {
		return Opened{}, err
	}
	opened.Conversation = opened.Agent.Resume(system, earlier.Messages)
	opened.Moved = client.Endpoint.Provider != earlier.Provider || model != earlier.Model
	return opened, nil
}

// NewChat starts a conversation with a model and a role that are in use already.
func (o Opener) NewChat(client *llm.Client, system message.Instructions, role string) (Opened, error) {
	opened, err := o.ready(o.Store.New(session.Chat), client, client.Model, role)
	opened.Conversation = &agent.Conversation{System: system}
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
func (o Opener) ready(record *session.Writer, client *llm.Client, model, role string) (Opened, error) {
	stopLog, err := o.StartLog(record)
	if err != nil {
		return Opened{}, err
	}
	record.Write(session.Entry{Type: session.Choice, Provider: client.Endpoint.Provider, Model: model, Role: role})
	end := func() {
		stopLog()
		record.Close()
	}
	return Opened{Agent: o.NewAgent(client, record), Role: role, Close: end}, nil
}
