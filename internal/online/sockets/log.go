package sockets

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/pion/logging"
)

// Logger returns log, or one that discards if log is nil.
func Logger(log *slog.Logger) *slog.Logger {
	if log == nil {
		return slog.New(slog.DiscardHandler)
	}
	return log
}

// PionLog sends pion's notes to log at debug level, since it warns about much
// that is normal, such as a candidate that leads nowhere. Left alone, pion
// writes to the terminal.
func PionLog(log *slog.Logger) logging.LoggerFactory { return pionLog{log} }

type pionLog struct{ log *slog.Logger }

func (p pionLog) NewLogger(scope string) logging.LeveledLogger {
	return pionLog{p.log.With("pion", scope)}
}

func (p pionLog) note(format string, args ...any) {
	if p.log.Enabled(context.Background(), slog.LevelDebug) {
		p.log.Debug("transport", "note", fmt.Sprintf(format, args...))
	}
}

func (pionLog) Trace(string)                   {}
func (pionLog) Tracef(string, ...any)          {}
func (pionLog) Debug(string)                   {}
func (pionLog) Debugf(string, ...any)          {}
func (p pionLog) Info(s string)                { p.note("%s", s) }
func (p pionLog) Infof(f string, args ...any)  { p.note(f, args...) }
func (p pionLog) Warn(s string)                { p.note("%s", s) }
func (p pionLog) Warnf(f string, args ...any)  { p.note(f, args...) }
func (p pionLog) Error(s string)               { p.note("%s", s) }
func (p pionLog) Errorf(f string, args ...any) { p.note(f, args...) }
