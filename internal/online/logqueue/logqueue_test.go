package logqueue

import (
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/background"
)

type pausedTerminal struct {
	resumed chan struct{}
	text    strings.Builder
}

func (p *pausedTerminal) Write(line []byte) (int, error) {
	<-p.resumed
	return p.text.Write(line)
}

func TestLinesPastTheQueueAreDroppedAndCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		terminal := &pausedTerminal{resumed: make(chan struct{})}
		log, queue := New(slog.New(slog.NewTextHandler(terminal, nil)))
		log.Info("first")
		synctest.Wait()
		for i := range background.MaxJobs + 7 {
			log.With("room", 1).Info("later", "number", i)
			log.Debug("not wanted, so not counted")
		}
		began := time.Now()
		queue.Flush()
		if took := time.Since(began); took != flushWait {
			t.Errorf("a flush took %v", took)
		}
		close(terminal.resumed)
		queue.Flush()
		lines := strings.Split(strings.TrimSpace(terminal.text.String()), "\n")
		if len(lines) != background.MaxJobs+2 || !strings.HasSuffix(lines[background.MaxJobs], "room=1 number=4095") || !strings.HasSuffix(lines[background.MaxJobs+1], "dropped=7") {
			t.Errorf("%d lines, ending in %q", len(lines), lines[len(lines)-2:])
		}
	})
}
