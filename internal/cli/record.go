package cli

import "nacre/internal/session"

func (a *app) sessions() session.Store {
	return session.Store{
		Folder: a.config.Paths.Sessions(), Masker: a.masker, Warn: a.streams.Notice,
		Unsaved: a.config.NoSave, Lifetime: a.config.SessionDays.Days(),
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
