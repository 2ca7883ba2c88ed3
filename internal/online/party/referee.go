package party

import (
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/rollback"
)

// startWait is the longest that a player who is not ready holds up a referee's first frame.
const startWait = 10 * time.Second

// referee drives the server's side of a refereed match.
type referee[S any, I comparable] struct {
	base[S, I]
	*rollback.Referee[S, I]
	runs    [protocol.MaxSeats]protocol.Run // by first seat; 0 once it has left
	running bool
	endedAt time.Time // of the last frame
}

func newReferee[S any, I comparable](b base[S, I]) (driver, error) {
	r := &referee[S, I]{base: b}
	var err error
	r.Referee, err = rollback.NewReferee(b.game, b.opening.State, rollback.RefereeConfig[S, I]{
		Players: b.slots(), Peers: b.machines(), Epoch: b.start.Epoch(), DroppedInput: b.opening.DroppedInput, CleanInput: b.opening.CleanInput,
		Bots: append(make([]func(*S) I, len(b.start.Seats)), b.opening.Bots...), OnConfirm: r.confirmed,
	})
	if err != nil {
		return nil, err
	}
	for seat, person := range b.start.Seats.People {
		r.runs[seat] = person.Run
	}
	b.game.Begin(r, b.opening.State)
	return r, nil
}

func (r *referee[S, I]) confirmed(frame rollback.Confirmed[S, I]) {
	if r.game.Confirm(frame) || frame.Frame == r.start.Limit {
		r.EndAt(frame.Frame)
		r.endedAt = r.party.now
	}
}

func (r *referee[S, I]) receive(from *conn, packet []byte, waited time.Duration) {
	if seat := r.start.Seats.First(from.person); seat != protocol.NoSeat && r.Receive(r.clock()-waited, seat, packet) == nil {
		from.heardAt = r.party.now
	}
}

// tick settles a frame.
func (r *referee[S, I]) tick() bool {
	step, ended := r.Poll, !r.endedAt.IsZero()
	r.running = r.running || r.Ready() || r.clock() > startWait
	if r.running {
		step = r.Tick
	}
	for _, packet := range step(r.clock()) {
		if c := r.connOf(packet.To); c != nil {
			c.sendPacket(r.party.now, packet.Data)
		}
	}
	// The record does not wait for a player who is slow to hear of it.
	if !ended && !r.endedAt.IsZero() {
		r.game.End(Outcome{})
	}
	return true
}

func (r *referee[S, I]) update() {
	p := r.party
	for seat := range r.start.Seats.People {
		c := r.connOf(seat)
		if c != nil && c.is(greeted) && r.runs[seat] != 0 && r.runs[seat] != c.person.Run && r.Readmit(seat, c.person.Run.Epoch()) == nil {
			r.runs[seat] = c.person.Run
			c.send(p.now, r.start)
		}
	}
	// The players have the result, or have had their chance.
	if r.Status() == rollback.StatusDone || !r.endedAt.IsZero() && p.now.Sub(r.endedAt) > p.config.Timeout {
		r.stop(nil)
	}
}

func (r *referee[S, I]) lose(c *conn, _ *failure.Failure) {
	if seat := r.start.Seats.First(c.person); seat != protocol.NoSeat {
		r.runs[seat] = 0
		r.Drop(seat)
	}
}

func (r *referee[S, I]) stop(why *failure.Failure) {
	at, _ := r.Checkpoint()
	if r.endedAt.IsZero() {
		r.end(Outcome{Failure: why}, at.Frame)
		return
	}
	r.leave(Outcome{}, at.Frame)
}

// These make the referee a Live. It never guesses.

func (r *referee[S, I]) State() *S {
	_, state := r.Checkpoint()
	return state
}
func (r *referee[S, I]) PreviousState() *S { return r.State() }
func (*referee[S, I]) Pace() float64       { return 1 }
func (*referee[S, I]) Stats() Stats        { return Stats{} }

func (r *referee[S, I]) feed() feed { return liveFeed[S]{r.Referee, r.game.Encode, r.start.Epoch()} }
