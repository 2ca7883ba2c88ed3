package party

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/backstep-game/backstep/internal/online/desync"
	core "github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/recording/anygame"
	"github.com/backstep-game/backstep/internal/recording/evidence"
	"github.com/backstep-game/backstep/internal/recording/history"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/text/report"
	"github.com/backstep-game/backstep/rollback"
)

// This file is a match's recording, and the report of a desync.

func (m *match[S, I]) header() recording.Header {
	h := recording.Header{
		Game:  recording.Game{Name: m.config.Name, Version: m.config.Version, Players: len(m.start.Seats), FrameTime: m.config.FrameTime},
		Setup: m.start.Setup, Date: m.now, Maker: recording.Maker{Slots: m.start.Seats.Of(m.self())},
	}
	for _, person := range m.start.Seats {
		h.Names = append(h.Names, person.Name)
	}
	return h
}

// record begins with the first state that this machine has.
func (m *match[S, I]) record(first *S) {
	config := recorder.Config{Date: m.now, Background: m.background}
	if m.config.RecordDir != "" {
		config.Store = recorder.In(m.config.RecordDir)
	}
	m.recorder = recorder.New(config, func(out io.Writer, frame int, state *S) (recorder.Writer[S, I], error) {
		return anygame.NewWriter(out, m.header(), m.Game, frame, state)
	})
	if at, state := m.live.Checkpoint(); at.Frame > 0 {
		m.frame, first = at.Frame, state
	}
	m.recorder.Begin(m.frame, first)
}

func (m *match[S, I]) Trace(tick rollback.Trace) { m.recorder.Tick(recording.Tick(tick)) }

func (m *match[S, I]) Skip(to rollback.Resync[S]) {
	m.frame = to.Frame
	m.recorder.Begin(to.Frame, to.State)
}

func (m *match[S, I]) EndPart(recent *history.History[S, I], disputed []int) []byte {
	for _, frame := range disputed {
		m.recorder.Keep(frame, recent.State(frame))
	}
	m.evidence = anygame.Evidence(m.header(), m.Game, recent, disputed)
	return m.evidence
}

// explain returns the report of a desync and its error, and has the evidence saved.
func (m *match[S, I]) explain(known *desync.Evidence) (string, error) {
	sides := evidence.Sides{Read: recording.Reader{}.Read, Ours: evidence.Side{Name: "you", Seat: m.start.Seats.First(m.self()), Data: m.evidence}}
	for seat, theirs := range known.Recordings {
		if theirs.Whole && seat < len(m.start.Seats) {
			sides.Others = append(sides.Others, evidence.Side{Name: core.PlayerName(m.start.Seats[seat]), Seat: seat, Data: theirs.Data})
		}
	}
	account := sides.Explain(known.Frame, known.Exact)
	if m.evidence != nil { // A spectator has none.
		m.recorder.Attach(evidence.Suffix, func() []recorder.File { return sides.Files(account.Text) })
	}
	text := strings.TrimSuffix(report.Plain(account.Text), "\n")
	switch {
	case len(account.Fields) > 0:
		return text, fmt.Errorf("%w from frame %d, in %s", ErrDesync, account.Frame, report.Safe(account.Fields[0].Field))
	case known.Exact:
		return text, fmt.Errorf("%w from frame %d", ErrDesync, account.Frame)
	}
	return text, fmt.Errorf("%w by frame %d", ErrDesync, account.Frame)
}

func (m *match[S, I]) noteFiles() {
	saved := m.recorder.Saved()
	m.result.Folder, m.result.RecordErr = saved.Folder, cmp.Or(saved.Err, saved.FolderErr)
	if len(saved.Files) > 0 {
		m.result.Recording = saved.Files[len(saved.Files)-1]
	}
}
