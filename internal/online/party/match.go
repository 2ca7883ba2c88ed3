package party

import (
	"errors"
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/rollback"
)

// driver is what differs between the roles in a match. It ends its match by
// calling Party.finish.
type driver interface {
	tick() (taken bool)
	// update notices how the match is going. It runs even if no screen ticks.
	update()
	receive(from *conn, packet []byte, waited time.Duration)
	hear(from *conn, m protocol.Message) error
	// awaits reports whether the match would take back a player who has come back.
	awaits(c *conn) bool
	// canForward reports whether a player's inputs could come without their link.
	canForward(c *conn) bool
	// lose goes on without a connection, if it can.
	lose(c *conn, why *failure.Failure)
	// stop ends the match. Once its last frame is confirmed, that is still the result.
	stop(why *failure.Failure)
}

// drivers makes them, which keeps the game's types out of the rest of the party.
type drivers interface {
	play(start *protocol.Start, seat int, past *past) (driver, error)
	watch(view *protocol.View) (driver, error)
}

type gameDrivers[S any, I rollback.Input] struct {
	party *Party
	game  Game[S, I]
}

func (d gameDrivers[S, I]) prepare(start *protocol.Start, role Role, seat int) (b base[S, I], err error) {
	b = base[S, I]{party: d.party, start: start, seat: seat, origin: d.party.now}
	b.game, b.opening, err = d.game.NewMatch(start, role, seat)
	return b, err
}

func (d gameDrivers[S, I]) play(start *protocol.Start, seat int, past *past) (driver, error) {
	role := Peer
	if d.party.role == asHub {
		role = Referee
	} else if d.party.refereed() {
		role = Client
	}
	switch b, err := d.prepare(start, role, seat); {
	case err != nil:
		return nil, err
	case role == Referee:
		return newReferee(b)
	case role == Client:
		return newClient(b)
	default:
		return newMesh(b, past)
	}
}

func (d gameDrivers[S, I]) watch(view *protocol.View) (driver, error) {
	b, err := d.prepare(&view.Start, Spectator, protocol.NoSeat)
	if err != nil {
		return nil, err
	}
	return newSpectator(b, view)
}

// base is what every driver has, and does unless it says otherwise.
type base[S any, I rollback.Input] struct {
	party   *Party
	game    Match[S, I]
	opening Opening[S, I]
	start   *protocol.Start
	seat    int
	origin  time.Time // rollback's time 0
	held    bool      // our last input was not taken
	resting bool      // the last confirmed frame was
}

func (*base[S, I]) receive(*conn, []byte, time.Duration) {}
func (*base[S, I]) hear(*conn, protocol.Message) error   { return errOutOfTurn }
func (*base[S, I]) awaits(*conn) bool                    { return false }
func (*base[S, I]) canForward(*conn) bool                { return false }

func (b *base[S, I]) clock() time.Duration { return b.party.now.Sub(b.origin) }

// slots counts rollback's players under a referee, who plays the bots too.
func (b *base[S, I]) slots() int { return len(b.start.Seats) + len(b.opening.Bots) }

// connOf returns the connection to a seat's player, or nil.
func (b *base[S, I]) connOf(seat int) *conn { return b.party.conns.to(b.start.Seats[seat]) }

// delay returns the input delay: the player's own choice, or else one that suits the links.
func (b *base[S, I]) delay(suited int) int {
	if chosen := b.party.config.Delay; chosen != nil {
		return *chosen
	}
	return suited
}

// pickDelayAgain follows the round trip, each time that the game comes to rest.
func (b *base[S, I]) pickDelayAgain(state *S, live Live[S], set func(frames int)) {
	resting := b.game.Resting(state)
	if resting && !b.resting {
		stats := live.Stats()
		set(b.delay(rollback.PickDelay(stats.RTT, stats.Jitter)))
	}
	b.resting = resting
}

// end gives the game its outcome, and the party its next phase.
func (b *base[S, I]) end(outcome Outcome, frame int) {
	b.party.side.matchEnding()
	b.game.End(outcome)
	b.party.finish(frame)
}

// seatOf returns a person's seat in a match, or protocol.NoSeat.
func seatOf(start *protocol.Start, person protocol.Person) int {
	for seat, seated := range start.Seats {
		if seated.Place == person.Place && seated.Identity == person.Identity {
			return seat
		}
	}
	return protocol.NoSeat
}

// checkStart refuses a match that this room would not play.
func (p *Party) checkStart(start *protocol.Start) error {
	if len(start.Seats) != p.room.Seats {
		return errors.New("it does not suit the room")
	}
	for _, person := range start.Seats {
		if p.roleAt(person.Place, false)&asPlayer == 0 {
			return errors.New("it does not suit the room")
		}
	}
	return p.rules.CheckFormat(start.Format, p.room.Seats)
}

func (p *Party) hearStart(_ *conn, start *protocol.Start) error {
	// Ready is not asked for: taking it back may have crossed with this message.
	again := p.comeback.possible && p.refereed()
	if p.match != nil || seatOf(start, p.self) == protocol.NoSeat || start.Number != p.roster.Matches+1 && !again {
		return errOutOfTurn
	}
	return unplayable(p.begin(start, nil))
}

// begin starts a match or, given its past, goes back into one.
func (p *Party) begin(start *protocol.Start, past *past) error {
	if err := p.checkStart(start); err != nil {
		return err
	}
	match, err := p.drivers.play(start, seatOf(start, p.self), past)
	if err != nil {
		return err
	}
	p.install(match, start)
	return nil
}

func (p *Party) hearView(from *conn, view *protocol.View) error {
	// If it is the match being watched, the host's game has started again.
	if p.match != nil && p.last.Number == view.Start.Number {
		return p.match.hear(from, view)
	}
	if p.match != nil {
		p.match.stop(cutShort())
	}
	if err := p.checkStart(&view.Start); err != nil {
		return unplayable(err)
	}
	match, err := p.drivers.watch(view)
	if err != nil {
		return unplayable(err)
	}
	p.install(match, &view.Start)
	return nil
}

func (p *Party) install(match driver, start *protocol.Start) {
	p.match, p.last, p.comeback, p.news = match, start, comeback{}, nil
	if p.roster.Matches != start.Number {
		p.roster.Matches, p.roster.Replay = start.Number, ""
	}
	p.roster.Format, p.roster.Playing = start.Format, p.roster.Playing || p.role&asHub == 0
	p.selection.Selecting, p.selection.Ready, p.selection.NoRoute = false, false, false
	for _, c := range p.conns.list {
		c.briefing = briefing{}
	}
	p.notify(Notice{Kind: MatchBegan})
	p.setPhase(Playing)
}

func (p *Party) finish(frame int) {
	p.detailf("Match %d ended at frame %d", p.last.Number, frame)
	p.match = nil
	for _, c := range p.conns.list {
		c.byPackets = false
	}
}
