package runner

import (
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"
)

// logLines is how many lines a Log keeps.
const logLines = 200

// Log is the latest things that happened on a party's connection.
type Log struct {
	progress io.Writer
	lines    []Line
	// mailbox carries lines from the network's goroutines.
	mailbox mailbox
}

// Line is one entry of a Log. Its text is plain.
type Line struct {
	At   time.Time
	Text string
}

// NewLog writes the lines that are for a terminal to progress, which may be nil
// and must not block.
func NewLog(progress io.Writer) *Log {
	return &Log{progress: progress, mailbox: make(chan string, logLines)}
}

// Lines returns the entries, oldest first. They are valid until the next Poll.
func (l *Log) Lines() []Line { return l.lines }

// show keeps a line, and shows it as progress.
func (l *Log) show(now time.Time, text string) {
	l.keep(now, text)
	if l.progress != nil {
		fmt.Fprintln(l.progress, text)
	}
}

// keep is for detail, and for what the caller reports in another way.
func (l *Log) keep(now time.Time, text string) {
	if len(l.lines) == logLines {
		l.lines = slices.Delete(l.lines, 0, 1)
	}
	l.lines = append(l.lines, Line{now, text})
}

// handler lets the network's goroutines add to the log.
func (l *Log) handler() slog.Handler {
	return slog.NewTextHandler(l.mailbox, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey || a.Key == slog.LevelKey {
			return slog.Attr{}
		}
		return a
	}})
}

// mailbox takes a line with each Write, and drops it rather than wait.
type mailbox chan string

func (m mailbox) Write(line []byte) (int, error) {
	select {
	case m <- strings.TrimPrefix(strings.TrimSpace(string(line)), "msg="):
	default:
	}
	return len(line), nil
}

// posted returns what the handler has taken since the last call.
func (l *Log) posted() (lines []string) {
	for range len(l.mailbox) {
		lines = append(lines, <-l.mailbox)
	}
	return lines
}
