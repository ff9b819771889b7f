package cli

import (
	"cmp"
	"context"

	"nacre/internal/app/sessions"
	"nacre/internal/message"
	"nacre/internal/session"
)

func (a *app) sessions() session.Store {
	return session.Store{
		Folder: a.config.Paths.Sessions(), Masker: a.masker, Warn: a.streams.Notice,
		Unsaved: a.config.NoSave, Lifetime: a.config.SessionDays.Days(),
	}
}

func (a *app) opener() sessions.Opener {
	return sessions.Opener{
		Config:   a.config,
		Store:    a.sessions(),
		NewAgent: a.agent,
		Roles:    a.roles(),
		Instructions: func(ctx context.Context, steering sessions.Steering) (message.Instructions, error) {
			return a.instructions(ctx, *cmp.Or(steering.System, &a.config.SystemPrompt), steering)
		},
		StartLog: func(record *session.Writer) (func(), error) { return startLog(record, a.shared.logFile) },
	}
}

// newRecord begins a session, which is copied to the log file until end is called.
func (a *app) newRecord(store session.Store, kind session.Kind) (record *session.Writer, end func(), err error) {
	record = store.New(kind)
	stopLog, err := startLog(record, a.shared.logFile)
	return record, func() {
		stopLog()
		record.Close()
	}, err
}

// startLog copies record to path, if there is one, until stop is called.
func startLog(record *session.Writer, path string) (stop func(), err error) {
	if path == "" {
		return func() {}, nil
	}
	return record.Log(path)
}
