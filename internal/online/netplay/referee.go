package netplay

import (
	"context"
	"io"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/netp2p"
)

// maxRefereedFrames ends a match that nobody is trying to win.
const maxRefereedFrames = 30 * 60 * sim.FrameRate

// Referee runs refereed rooms, on a server. It is safe for concurrent use.
type Referee struct {
	options Options
	content *ruleset
	archive Archive
	log     *slog.Logger

	rooms             atomic.Int32
	draining, closing atomic.Bool // start no more matches; end those under way
}

// Archive keeps a referee's recordings. It is called in the background for each
// match, and returns where below the server's root the replay will be, and the
// file to write it to.
type Archive func(title string, public bool) (path string, file io.WriteCloser, err error)

// NewReferee plays by the options' Rules and Timeout. The archive may be nil, and
// the log must not block.
func NewReferee(options Options, archive Archive, log *slog.Logger) *Referee {
	options.Frames = maxRefereedFrames
	return &Referee{options: options, content: new(describe(options.Rules)), archive: archive, log: log}
}

// Run referees one room, in real time, until its players have gone or the
// server closes. It is the function that netp2p.Referee wants.
func (r *Referee) Run(opened *netp2p.Room) {
	r.rooms.Add(1)
	defer r.rooms.Add(-1)
	room := r.Open(runner.Opened(opened), opened.Title(), opened.Public())
	// After a panic, what was recorded is still filed.
	defer func() {
		for _, f := range room.game.unreported {
			f.Recorder.Close()
		}
	}()
	clock := metronome{time.Now()}
	for now := time.Now(); room.Tick(now); now = time.Now() {
		clock.sleep(now, match.Frame)
	}
}

// Stop closes each room as its match ends, and the rest when ctx does. It
// returns once every player has been told, so the server must outlive it.
func (r *Referee) Stop(ctx context.Context) {
	for r.Drain(false); r.rooms.Load() > 0; time.Sleep(match.Frame) {
		r.Drain(ctx.Err() != nil)
	}
}

// Drain has each room close once it has no match under way, or else at once.
func (r *Referee) Drain(atOnce bool) {
	r.draining.Store(true)
	r.closing.Store(atOnce)
}

// RefereeRoom is the server's side of one room. It belongs to one goroutine.
type RefereeRoom struct {
	referee *Referee
	game    *game
	runner  *runner.Runner[struct{}]
}

// Open takes a room, for a caller that has its own clock.
func (r *Referee) Open(opened runner.Room, title string, public bool) *RefereeRoom {
	room, options := &RefereeRoom{referee: r}, r.options
	if r.archive != nil {
		options.Recordings = archived{r.archive, title, public}
	}
	room.game = newGame(options, r.content, room)
	config := room.game.config()
	room.runner = runner.Adopt(opened, party.New(room.game, config), config.Random)
	return room
}

// Tick runs one frame, and reports whether the room needs another.
func (r *RefereeRoom) Tick(now time.Time) bool {
	r.game.now = now
	p := r.runner.Party()
	if r.referee.closing.Load() {
		r.runner.End(party.ServerStopping())
	} else if r.referee.draining.Load() {
		p.EndAfterMatch(party.ServerStopping())
	}
	r.runner.Poll(now)
	r.runner.Tick()
	if f := r.game.latest; f != nil {
		p.SetReplay(f.Recorder.File())
	}
	r.game.report()
	for _, notice := range r.runner.Notices() {
		r.logNotice(notice)
	}
	return !r.runner.Closed() || len(r.game.unreported) > 0
}

// Members returns who is in the room. It must not be changed.
func (r *RefereeRoom) Members() []protocol.Member { return r.runner.Party().Members() }

// logNotice leaves out sentences that may hold a player's name.
func (r *RefereeRoom) logNotice(notice party.Notice) {
	switch log := r.referee.log; {
	case notice.Kind != party.News:
	case notice.Failure.Cause == failure.Version:
		log.Warn("a player cannot be refereed, because their version of Backstep is not this server's", "version", OnlineVersion())
	default:
		log.Debug("referee lost a player", "why", notice.Failure.Cause)
	}
}

// These make the room its matches' owner. No screen ticks them.

func (*RefereeRoom) tick(time.Time) bool          { return false }
func (*RefereeRoom) quit()                        {}
func (*RefereeRoom) logf(string, ...any)          {}
func (*RefereeRoom) logLines() []Line             { return nil }
func (*RefereeRoom) began(*fight) recorder.Config { return recorder.Config{} }

func (r *RefereeRoom) reported(f *fight, saved recorder.Saved) {
	log, result := r.referee.log, f.Match.Result()
	log.Info("refereed", "mode", f.Match.Confirmed().Mode.String(), "frames", result.Frames, "checksum", result.Checksum, "decided", result.Decided)
	if saved.Err != nil {
		log.Warn("a refereed match was not recorded in full", "why", saved.Err)
	}
}

// archived is an Archive as the recorder.Store of one room.
type archived struct {
	archive Archive
	title   string
	public  bool
}

func (a archived) Create(recorder.Wanted) (string, io.WriteCloser, error) {
	return a.archive(a.title, a.public)
}

// SaveBeside has nothing to save, since a referee has no desyncs of its own.
func (archived) SaveBeside(string, string, []recorder.File) (string, error) { return "", nil }
