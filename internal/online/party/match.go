package party

import (
	"bytes"
	"errors"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/rollback"
)

// driver is what differs between the roles in a match. It ends its match by
// calling base.end or base.leave.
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
	// feed is what an audience is sent. A client has none.
	feed() feed
	// stop ends the match. Once its last frame is confirmed, that is still the result.
	stop(why *failure.Failure)
}

// drivers makes them, which keeps the game's types out of the rest of the party.
type drivers interface {
	play(start *protocol.Start, past *past) (driver, error)
	watch(from *conn, view *protocol.View, state []byte) (skipper, error)
}

type gameDrivers[S any, I comparable] struct {
	party *Party
	game  Game[S, I]
}

func (d gameDrivers[S, I]) prepare(start *protocol.Start, role Role) (b base[S, I], err error) {
	b = base[S, I]{party: d.party, start: start, origin: d.party.now}
	b.game, b.opening, err = d.game.NewMatch(start, role, start.Seats.Of(d.party.self))
	return b, err
}

func (d gameDrivers[S, I]) play(start *protocol.Start, past *past) (driver, error) {
	role := Peer
	if d.party.role == asHub {
		role = Referee
	} else if d.party.refereed() {
		role = Client
	}
	switch b, err := d.prepare(start, role); {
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

func (d gameDrivers[S, I]) watch(from *conn, view *protocol.View, state []byte) (skipper, error) {
	b, err := d.prepare(&view.Start, Spectator)
	if err != nil {
		return nil, err
	}
	return newSpectator(b, from, view, state)
}

// base is what every driver has, and does unless it says otherwise.
type base[S any, I comparable] struct {
	party   *Party
	game    Match[S, I]
	opening Opening[S, I]
	start   *protocol.Start
	origin  time.Time // rollback's time 0
	local   localInputs[I]
	resting bool // Match.Resting, at the last confirmed frame
}

func (*base[S, I]) hear(*conn, protocol.Message) error { return errOutOfTurn }
func (*base[S, I]) awaits(*conn) bool                  { return false }
func (*base[S, I]) feed() feed                         { return nil }
func (*base[S, I]) canForward(*conn) bool              { return false }

func (b *base[S, I]) clock() time.Duration { return b.party.now.Sub(b.origin) }

// seat returns our first.
func (b *base[S, I]) seat() int { return b.start.Seats.First(b.party.self) }

// slots counts rollback's players: the seats, and then the bots.
func (b *base[S, I]) slots() int { return len(b.start.Seats) + len(b.opening.Bots) }

// slotsOf returns those that a person's machine plays.
func (b *base[S, I]) slotsOf(person protocol.Person) []int {
	slots := b.start.Seats.Of(person)
	for bot := range b.opening.Bots {
		if !b.party.refereed() && b.start.Seats[bot%len(b.start.Seats)].Is(person) {
			slots = append(slots, len(b.start.Seats)+bot)
		}
	}
	return slots
}

// machines returns the slots of each.
func (b *base[S, I]) machines() (slots [][]int) {
	for _, person := range b.start.Seats.People {
		slots = append(slots, b.slotsOf(person))
	}
	return slots
}

// localInputs is what this machine puts into a tick, for each of its slots.
type localInputs[I comparable] struct {
	slots  []int
	inputs []I
	held   []bool // the last was not taken
}

func newLocalInputs[I comparable](slots []int) localInputs[I] {
	return localInputs[I]{slots, make([]I, len(slots)), make([]bool, len(slots))}
}

// inputs asks a bot once for each frame, however long its answer has to wait.
func (b *base[S, I]) inputs(state *S) []I {
	for i, slot := range b.local.slots {
		if bot := slot - len(b.start.Seats); bot < 0 {
			b.local.inputs[i] = b.game.Input(i, state, b.local.held[i])
		} else if !b.local.held[i] {
			b.local.inputs[i] = b.opening.Bots[bot](state)
		}
	}
	return b.local.inputs
}

// took notes which were taken, and reports that of the first player. All have one delay.
func (l *localInputs[I]) took(taken []bool) bool {
	for i := range l.held {
		l.held[i] = !taken[i]
	}
	return taken[0]
}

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
	b.game.End(outcome)
	b.leave(outcome, frame)
}

// leave is end, for a game that has had its outcome.
func (b *base[S, I]) leave(outcome Outcome, frame int) {
	p := b.party
	p.audience.finish(outcome)
	if p.fighting() {
		p.verdict = b.judge(outcome)
	}
	p.finish(frame)
}

// judge claims a match that another player cut short, and says nothing of one that we did.
func (b *base[S, I]) judge(outcome Outcome) protocol.Verdict {
	verdict := protocol.Verdict{Match: b.start.Number}
	switch why := outcome.Failure; {
	case outcome.Desync != nil:
	case why == nil:
		verdict.Winners = b.game.Winners()
	case why.Cause == failure.Dropped || why.Cause == failure.MatchOver:
		return protocol.Verdict{}
	default:
		for _, seat := range b.start.Seats.Of(b.party.self) {
			verdict.Winners, verdict.Claimed = verdict.Winners|1<<seat, true
		}
	}
	return verdict
}

// checkStart refuses a match that this room would not play.
func (p *Party) checkStart(start *protocol.Start) error {
	if err := p.checkSeats(start.Seats, start.DropIn); err != nil {
		return err
	}
	return p.rules.CheckFormat(start.Format, len(start.Seats))
}

func (p *Party) checkSeats(seats protocol.Seats, dropIn bool) error {
	unfit := func(person protocol.Person) bool {
		if person.Nobody() {
			return !dropIn
		}
		return p.roleAt(person.Place, false)&asPlayer == 0
	}
	if p.roster.Seats != 0 && len(seats) != p.roster.Seats && !p.Group() || dropIn && p.refereed() || slices.ContainsFunc(seats, unfit) {
		return errors.New("it does not suit the room")
	}
	return nil
}

func (p *Party) hearStart(_ *conn, start *protocol.Start) error {
	// Ready is not asked for: taking it back may have crossed with this message.
	again := p.comeback.possible && p.refereed()
	if p.fighting() || start.Seats.First(p.self) == protocol.NoSeat || start.Number != p.roster.Matches+1 && !again {
		return errOutOfTurn
	}
	return unplayable(p.begin(start, nil))
}

// begin starts a match or, given its past, goes back into one.
func (p *Party) begin(start *protocol.Start, past *past) error {
	if err := p.checkStart(start); err != nil {
		return err
	}
	if p.match != nil { // The last one is still being watched.
		p.match.stop(cutShort())
	}
	match, err := p.drivers.play(start, past)
	if err != nil {
		return err
	}
	p.install(match, start)
	return nil
}

// hearView waits for the state, which follows.
func (p *Party) hearView(from *conn, view *protocol.View) error {
	inIt := view.Start.Seats.First(p.self) != protocol.NoSeat
	switch {
	case p.Group() && p.role&asHub != 0:
		// Only that of our source is wanted, and it may have crossed with a roster.
		if from.person.Place != p.roster.Source || view.Start.Number != p.roster.Matches || !p.roster.Playing || inIt || p.fighting() {
			from.view = nil
			return nil
		}
	case from.role&asHub == 0, inIt, p.role != asSpectator && !view.Start.DropIn && !p.Group():
		return errOutOfTurn
	}
	from.view, from.past = view, protocol.Transfer{}
	return unplayable(p.checkStart(&view.Start))
}

// watch shows a match from a state. A player says so, since they can now drop in.
func (p *Party) watch(from *conn, view *protocol.View, state []byte) error {
	if p.role&asHub != 0 && !p.roster.Playing {
		return nil
	}
	if view.Start.DropIn && p.role == asPlayer {
		defer from.send(p.now, &protocol.Watching{Match: view.Start.Number})
	}
	// If it is the match being watched, it now comes from another game, or one that has started again.
	if p.watched != nil && p.last.Number == view.Start.Number && bytes.Equal(p.last.Setup, view.Start.Setup) {
		p.audience.showing = nil
		return p.watched.skipTo(from, view, state)
	}
	if p.match != nil {
		p.match.stop(cutShort())
	}
	match, err := p.drivers.watch(from, view, state)
	if err == nil {
		p.watched = match
		p.install(match, &view.Start)
	}
	return err
}

// skipper is the driver of a match that is only watched.
type skipper interface {
	driver
	skipTo(from *conn, view *protocol.View, state []byte) error
}

func (p *Party) install(match driver, start *protocol.Start) {
	p.match, p.last, p.comeback, p.news = match, start, comeback{}, nil
	if p.roster.Matches != start.Number {
		p.roster.Matches, p.roster.Replay = start.Number, ""
	}
	if p.roster.Format == nil {
		p.roster.Format, p.roster.Seats = start.Format, len(start.Seats)
	}
	p.roster.Playing = p.roster.Playing || p.role&asHub == 0
	p.selection.Selecting, p.selection.Ready, p.selection.NoRoute = false, false, false
	for _, c := range p.conns.list {
		c.briefing = briefing{}
	}
	p.notify(Notice{Kind: MatchBegan})
	p.setPhase(Playing)
}

func (p *Party) finish(frame int) {
	p.detailf("Match %d ended at frame %d", p.last.Number, frame)
	p.match, p.watched, p.endedAt = nil, nil, p.now
	for _, c := range p.conns.list {
		c.byPackets = false
	}
}
