// Package runner gives a party its sockets and its disk. It opens the room, turns
// what links do into events and a party's outputs into calls, and keeps the seat
// by which a crashed game comes back. Whatever can block, it does in the
// background. It knows no game, and decides nothing that a party does.
package runner

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/background"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/party"
)

// maxNotices bounds those that nobody has taken.
const maxNotices = 1024

// Config is what a Runner runs, and where. F is the game's format.
type Config[F any] struct {
	// NewParty may be called again, if a quick match must queue anew.
	NewParty func() *party.Party
	// Request says how to enter a room. Its Config lacks what Hosted has.
	Request Request
	Hosted  *Hosted[F] // with the Way of Host
	// Rejoin, if set, is the seat to take back. Otherwise one is looked for.
	Rejoin *SavedSeat[F]

	Lag        Lag
	Network    Network
	Seats      SeatStore[F] // may be nil
	Background background.Start
	Random     *rand.Rand
	Log        *Log
}

// Runner belongs to one goroutine, which calls Poll on every frame until Closed.
type Runner[F any] struct {
	config Config[F]
	party  *party.Party
	now    time.Time

	opening opening[F]
	room    Room // nil until it has been asked for
	open    bool
	invite  string
	hosted  *Hosted[F] // how we would open the room again, if we are its host
	former  []Room     // that are still saying goodbye
	links   links
	lag     lagQueue
	seat    *seatKeeper[F]
	port    port

	match   MatchFile
	met     bool // a match has begun
	ended   bool
	endedAt time.Time
	notices []party.Notice
}

// MatchFile is the latest match that was played here.
type MatchFile struct {
	Number int
	Path   string // of its recording, if it has one yet
}

// New starts to enter a room.
func New[F any](config Config[F]) *Runner[F] {
	r := &Runner[F]{config: config, party: config.NewParty(), lag: lagQueue{Lag: config.Lag, random: config.Random}}
	r.seat = keepSeat(config.Seats, config.Background, r.wants)
	return r
}

// Adopt runs a party in a room that is already open, as a referee's is.
func Adopt(room Room, p *party.Party, random *rand.Rand) *Runner[struct{}] {
	r := New(Config[struct{}]{NewParty: func() *party.Party { return p }, Random: random, Log: NewLog(nil)})
	r.room, r.opening.searched = room, true
	return r
}

// Party returns the party as it is now. Change it only between calls of Poll.
func (r *Runner[F]) Party() *party.Party { return r.party }

// Room returns the room once it is open, and until then nil.
func (r *Runner[F]) Room() Room {
	if !r.open {
		return nil
	}
	return r.room
}

// Invite returns the room's, once it is open.
func (r *Runner[F]) Invite() string { return r.invite }

// Poll acts on what has arrived and on the time that has passed.
func (r *Runner[F]) Poll(now time.Time) {
	if r.ended && r.endedAt.IsZero() {
		r.endedAt = now // It was ended before its first Poll.
	}
	r.now = now
	for _, text := range r.config.Log.posted() {
		r.Notify(party.Notice{Kind: party.Detail, Text: text})
	}
	if r.ended {
		return
	}
	if !r.open {
		r.connect()
	}
	var events []party.Event
	if r.open {
		events = r.lag.delay(now, r.links.poll(now, r.room))
		r.pollPort()
	}
	r.party.Update(now, events)
	r.flush()
	r.saveSeat()
}

// Tick runs one frame of any match, and reports whether it took its input.
func (r *Runner[F]) Tick() (taken bool) {
	taken = r.party.Tick()
	r.flush()
	return taken
}

// End says goodbye. A nil reason is the player's own choice.
func (r *Runner[F]) End(why *failure.Failure) {
	r.party.End(why)
	r.flush()
}

// Closed reports whether the party has ended, and its goodbyes are done.
func (r *Runner[F]) Closed() bool {
	if !r.ended {
		return false
	}
	for _, room := range r.former {
		if !room.Closed() {
			return false
		}
	}
	return r.seat.removed() || r.now.Sub(r.endedAt) >= diskWait
}

// Wait polls, in real time, until a party that has ended is done with what closed asks about.
func Wait(poll func(time.Time), closed func() bool) {
	for poll(time.Now()); !closed(); poll(time.Now()) {
		time.Sleep(4 * time.Millisecond)
	}
}

// flush does what the party has asked for, and passes on what it has said.
func (r *Runner[F]) flush() {
	if r.ended {
		return
	}
	for _, output := range r.party.Outputs() {
		r.do(output)
	}
	again := r.shouldQueueAgain()
	for _, notice := range r.party.Notices() {
		r.met = r.met || notice.Kind == party.MatchBegan
		if !again || notice.Kind != party.PhaseChanged {
			r.Notify(notice)
		}
	}
	if r.party.Phase() != party.Ended {
		return
	}
	r.closeRoom()
	if again {
		picks := r.party.Picks()
		r.party, r.room, r.open, r.invite = r.config.NewParty(), nil, false, ""
		r.party.KeepPicks(picks)
		r.Notify(party.Notice{Kind: party.PhaseChanged, Phase: party.Connecting})
		return
	}
	r.seat.remove()
	r.ended, r.endedAt = true, r.now
}

func (r *Runner[F]) do(output party.Output) {
	switch output.Kind {
	case party.Lock, party.Unlock:
		r.room.SetLocked(output.Kind == party.Lock)
	case party.Challenge:
		r.room.Challenge()
	case party.Meet:
		var seats []int
		for _, place := range output.Data {
			seats = append(seats, int(place))
		}
		r.room.Meet(seats...)
	default:
		if output.Kind != party.SendPacket || !r.lag.loses() {
			r.links.do(output)
		}
	}
}

// Decline leaves the partner of a quick match, and joins the queue again after a while,
// so that both may meet somebody else.
func (r *Runner[F]) Decline() {
	r.opening.retryAt = r.now.Add(declineWait)
	r.End(failure.New(failure.Left, "", "you declined the match"))
}

func (r *Runner[F]) closeRoom() {
	if r.room == nil {
		return
	}
	r.room.Close()
	r.former, r.links = append(slices.DeleteFunc(r.former, Room.Closed), r.room), links{}
	r.lag.held = nil
}

// shouldQueueAgain reports whether a quick match's partner has gone before our first match.
func (r *Runner[F]) shouldQueueAgain() bool {
	why := r.party.Failure()
	if why == nil || r.config.Request.Way != QuickMatch || r.met || !r.open {
		return false
	}
	return why.Cause == failure.Left || why.Cause == failure.Lost || why.Cause == failure.Dropped || why.Cause == failure.HostGone
}

// Notify adds a notice, and puts its line in the log.
func (r *Runner[F]) Notify(notice party.Notice) {
	switch notice.Kind {
	case party.Progress, party.Warning:
		r.config.Log.show(r.now, notice.Text)
	case party.Detail, party.NotRecorded:
		r.config.Log.keep(r.now, notice.Text)
	}
	if len(r.notices) == maxNotices {
		r.notices = append(r.notices[:0], r.notices[maxNotices/2:]...)
	}
	r.notices = append(r.notices, notice)
}

// Notices returns what has happened, once.
func (r *Runner[F]) Notices() []party.Notice {
	notices := r.notices
	r.notices = nil
	return notices
}

// GreetedAt returns when this game first said hello to anyone. For one that has
// come back, each survivor's countdown began again no earlier.
func (r *Runner[F]) GreetedAt() time.Time { return r.links.firstAt }

// SetMatchFile says what to put in the saved seat.
func (r *Runner[F]) SetMatchFile(match MatchFile) { r.match = match }

// Before returns the latest match of the game that crashed, if we took its seat back.
func (r *Runner[F]) Before() MatchFile {
	if seat := r.opening.seat; seat != nil {
		return MatchFile{seat.Match, seat.Recording}
	}
	return MatchFile{}
}
