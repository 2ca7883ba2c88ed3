package record

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/recording/anygame"
	"github.com/backstep-game/backstep/internal/recording/evidence"
	"github.com/backstep-game/backstep/internal/recording/history"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/text/report"
	"github.com/backstep-game/backstep/rollback"
)

// Session is a [rollback.Session] that records, and explains a desync. It keeps its last
// 240 confirmed states to do so. Only [NewSession] makes one.
type Session[S any, I comparable] struct {
	inner   *rollback.Session[S, I]
	game    rollback.Game[S, I]
	header  recording.Header
	writer  *Writer[S, I] // nil with no Out
	history *history.History[S, I]
	timeout time.Duration

	exchange exchange
	report   *Report
}

// NewSession is [rollback.NewSession]. With no [Config.Out] it keeps no recording, and
// still reports a desync.
func NewSession[S any, I comparable](game rollback.Game[S, I], state *S, session rollback.SessionConfig[S, I], config Config) (*Session[S, I], error) {
	config.Players, config.FrameTime, config.FirstFrame = session.Players, session.FrameTime, session.Start.Frame
	header, err := config.header()
	if err != nil {
		return nil, err
	}
	header.Maker.Slots = []int{session.Local}
	if i := slices.IndexFunc(session.Peers, func(slots []int) bool { return slices.Contains(slots, session.Local) }); i >= 0 {
		header.Maker.Slots = slices.Clone(session.Peers[i])
	}
	s := &Session[S, I]{game: game, header: header, timeout: cmp.Or(session.Timeout, rollback.DefaultTimeout)}
	if s.inner, err = rollback.NewSession(game, state, s.listenIn(session)); err != nil {
		return nil, err
	}
	s.history = history.New(game, config.Players, config.FirstFrame, state)
	s.exchange = exchange{peers: make([]transfer, config.Players)}
	if config.Out != nil {
		if s.writer, err = newWriter(game, state, config, header); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// listenIn puts our callbacks before the caller's.
func (s *Session[S, I]) listenIn(config rollback.SessionConfig[S, I]) rollback.SessionConfig[S, I] {
	onConfirm, onTick := config.OnConfirm, config.OnTick
	config.OnConfirm = func(frame rollback.Confirmed[S, I]) {
		s.history.Add(frame)
		if s.writer != nil {
			s.writer.Confirm(frame)
		}
		if onConfirm != nil {
			onConfirm(frame)
		}
	}
	config.OnTick = func(tick rollback.Trace) {
		s.history.Trace(tick)
		if s.writer != nil {
			s.writer.Trace(tick)
		}
		if onTick != nil {
			onTick(tick)
		}
	}
	return config
}

// Receive is [rollback.Session.Receive].
func (s *Session[S, I]) Receive(now time.Duration, from int, data []byte) error {
	if s.inner != nil && isEvidence(data) {
		return s.exchange.receive(now, from, data)
	}
	return s.session().Receive(now, from, data)
}

// Tick is [rollback.Session.Tick].
func (s *Session[S, I]) Tick(now time.Duration, input I) (send []rollback.Packet, taken bool) {
	send, taken = s.session().Tick(now, input)
	return s.withEvidence(now, send), taken
}

// TickAll is [rollback.Session.TickAll].
func (s *Session[S, I]) TickAll(now time.Duration, inputs []I) (send []rollback.Packet, taken []bool) {
	send, taken = s.session().TickAll(now, inputs)
	return s.withEvidence(now, send), taken
}

// Poll is [rollback.Session.Poll].
func (s *Session[S, I]) Poll(now time.Duration) (send []rollback.Packet) {
	return s.withEvidence(now, s.session().Poll(now))
}

func (s *Session[S, I]) withEvidence(now time.Duration, send []rollback.Packet) []rollback.Packet {
	desync, desynced := s.Desync()
	if !desynced {
		return send
	}
	if !s.exchange.begun {
		s.exchange.begin(now, s.gather(desync))
	}
	// The session itself writes to each machine that is still in the match.
	send = s.exchange.flush(send)
	if s.report == nil && s.exchange.over(now, s.timeout) {
		s.report = s.explain(desync)
	}
	return send
}

// gather lists each state that may be the first to differ, in the recording too.
func (s *Session[S, I]) gather(desync rollback.Desync) []byte {
	var suspects []int
	for frame := max(desync.AgreedFrame+1, s.history.First()); frame <= desync.DiffersAt; frame++ {
		suspects = append(suspects, frame)
	}
	disputed := s.history.Around(suspects)
	if s.writer != nil {
		for _, frame := range disputed {
			s.writer.Keep(frame, s.history.State(frame))
		}
	}
	return anygame.Evidence(s.header, s.game, s.history, disputed)
}

func (s *Session[S, I]) explain(desync rollback.Desync) *Report {
	sides := evidence.Sides{Read: recording.Reader{}.Read, Ours: evidence.Side{Name: "you", Seat: s.header.Maker.Slots[0], Data: s.exchange.ours}}
	for slot, peer := range s.exchange.peers {
		if peer.whole() {
			sides.Others = append(sides.Others, evidence.Side{Name: fmt.Sprint("player ", slot+1), Seat: slot, Data: peer.theirs})
		}
	}
	account := sides.Explain(desync.DiffersAt, false)
	return &Report{Frame: account.Frame, Fields: fieldsOf(account.Fields), text: account.Text, sides: sides}
}

// Report returns nil until there has been a desync, and the peers have swapped what they
// know of it. Go on ticking until then: it takes about a second, or the session's
// Timeout if a peer does not answer.
func (s *Session[S, I]) Report() *Report { return s.report }

// Close completes the recording, or says why it is not whole. It does not close Out.
func (s *Session[S, I]) Close() error {
	if s.writer == nil {
		return nil
	}
	s.writer.Keep(s.history.Last(), s.history.State(s.history.Last()))
	return s.writer.Close()
}

// Report is the account of a live desync.
type Report struct {
	// Frame is the first that differs, and Fields how, with this machine as A. If nothing
	// came from the other side there are none, and Frame may be a little late.
	Frame  int
	Fields []Field

	text  string
	sides evidence.Sides
}

// String gives the whole account, over several lines.
func (r *Report) String() string { return strings.TrimSuffix(report.Plain(r.text), "\n") }

// Save makes a folder, and puts in it the account, each machine's recording of the last
// few seconds, and inspector.html, which shows them side by side.
func (r *Report) Save(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return recorder.WriteFiles(dir, r.sides.Files(r.text))
}
