// Package party is the people in one room, from the first hello through any
// number of matches to the goodbye: who is here, what they have picked, when a
// match starts, who comes back to it and who watches.
//
// A Party is a state machine. Events and the time go in, and outputs and notices
// come out. It holds no link, file, goroutine or clock, so a fuzzer can do anything
// to it, and it knows a game only as a Game.
//
// One party in each room is its hub: the host's, or else the referee's. The hub
// owns the roster and starts the matches, and the rest follow it.
package party

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"time"

	"golang.org/x/time/rate"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/text/plaintext"
	"github.com/backstep-game/backstep/rollback"
)

// hostPlace is that of whoever opened the room. They choose its format and, unless it
// is a group, it closes when they leave.
const hostPlace = 0

// Phase is where a party is, and so which screen to show.
type Phase uint8

// The phases. Any of them can lead to Ended, and Selecting back to Waiting.
const (
	Connecting Phase = iota // opening or finding the room
	Waiting                 // in the room, with seats empty or a match on without us
	Greeting                // comparing games and measuring the round trip
	Selecting               // making picks
	Playing                 // a match is under way, and needs its ticks
	Finished                // it is over; next is a rematch or Selecting
	Ended                   // Failure says why, unless we left
)

func (p Phase) String() string {
	return [...]string{"connecting", "waiting", "greeting", "selecting", "playing", "finished", "ended"}[p]
}

// Config is what is decided before a room is entered.
type Config struct {
	Title    string // the game's name, for sentences
	Versions protocol.Versions
	Content  json.RawMessage
	// Format and House are what the room plays, if we turn out to be its host.
	Format json.RawMessage
	House  evening.Rules
	// Mods, if set, lets content travel from a hub to its guests, and TakesMods lets ours be replaced.
	Mods      Mods
	TakesMods bool
	Name      string
	// Seats is how many the host's matches have. The default is one for each machine.
	Seats int
	// MinPlayers, if set, is how many of those a match needs. The rest can be taken in mid-match.
	MinPlayers int
	Couch      protocol.Couch
	Picks      protocol.Picks
	// Frames, if positive, ends each match for everyone at that frame.
	Frames int
	// Delay is the input delay. If it is nil that follows the round trip.
	Delay     *int
	Window    int // the default is Window
	Timeout   time.Duration
	FrameTime time.Duration
	// Unattended says that nobody is here to read news. A host then gives up on a
	// guest who cannot play, and when the last one leaves.
	Unattended bool
	// Private says that nobody has the room's invite, so it ends when a player leaves.
	Private bool
	Random  *rand.Rand
}

// Room is where the room's server has put us.
type Room struct {
	Identity protocol.Identity
	Place    int
	Hub      int // its place
	Machines int // that can play
	Spectate bool
	// Passes says that if the hub goes, the server makes another member the hub.
	Passes bool
}

// Party belongs to one goroutine. Give it an Update on every drawn frame, whatever
// the screen, and a Tick for each frame of a match.
type Party struct {
	slowAt  time.Time // when packets to a player were last waiting in a queue
	config  Config
	rules   Rules
	drivers drivers
	now     time.Time
	unread  time.Duration // how long ago, on average, this update's messages came

	room  Room
	self  protocol.Person
	role  role
	conns conns
	// roster is the hub's own, or the latest that it sent, at rosterAt.
	roster   roster
	rosterAt time.Time
	side     side
	audience audience
	talk     *rate.Limiter // of what we say

	phase     Phase
	selection protocol.Selection // ours
	match     driver             // nil between matches
	watched   skipper            // the same, if it is only watched
	last      *protocol.Start    // of the latest match that we were in
	verdict   protocol.Verdict   // of the latest that we played
	endedAt   time.Time          // of the latest that we were in
	comeback  comeback
	setsSeen  int
	// lastToLeave have said goodbye to us, which a Start may have crossed.
	lastToLeave []protocol.Person
	savedPick   protocol.Picks // from an earlier party, which may need the hub's mods

	// ending is why the party ends, as soon as no match is under way.
	ending  *failure.Failure
	failure *failure.Failure
	news    *failure.Failure
	notices []Notice
}

// side is what differs between a room's hub and the rest.
type side interface {
	// met takes a connection whose hello has matched ours.
	met(c *conn) error
	// lost takes one that has been removed.
	lost(c *conn, why *failure.Failure)
	// unlinked takes the error of a RoomError.
	unlinked(why *failure.Failure)
	hear(from *conn, m protocol.Message) error
	// update acts on the time, and sends what has changed.
	update()
	// order acts on what this machine's player asks as the host.
	order(*protocol.Order)
	// say sends a line of theirs to the room.
	say(text string)
}

// New returns a party that is Connecting.
func New[S any, I comparable](game Game[S, I], config Config) *Party {
	config.Name = plaintext.Clean(config.Name, plaintext.MaxPlayerName)
	config.Timeout = cmp.Or(config.Timeout, rollback.DefaultTimeout)
	config.FrameTime = cmp.Or(config.FrameTime, rollback.DefaultFrameTime)
	p := &Party{config: config, rules: game, selection: protocol.Selection{Couch: config.Couch, Picks: config.Picks, Selecting: true}}
	p.conns.outbox, p.audience, p.talk = newOutbox(), audience{party: p}, newTalkLimit()
	p.roster.Evening = &evening.Evening{Rules: config.House}
	p.drivers = gameDrivers[S, I]{p, game}
	return p
}

// Enter says that the room is open, and that links may come.
func (p *Party) Enter(now time.Time, room Room) {
	p.now, p.room = now, room
	p.self = protocol.Person{Identity: room.Identity, Run: protocol.Run(max(p.config.Random.Uint32(), 1)), Place: room.Place, Name: p.config.Name}
	p.role = p.roleAt(room.Place, room.Spectate)
	if p.role&asHub != 0 {
		p.side = newHub(p)
	} else {
		p.side = &follower{party: p}
	}
	p.setPhase(Waiting)
}

// roleAt returns the role of whoever is in a place, or 0 if nobody should be.
func (p *Party) roleAt(place int, spectator bool) (r role) {
	if place == p.room.Hub {
		r = asHub
	}
	if spectator {
		r |= asSpectator
	} else if place < p.room.Machines {
		r |= asPlayer
	}
	return r
}

// checkPicks refuses those of another game, or of one that crashed.
func (p *Party) checkPicks(picks protocol.Picks) error {
	for local := range protocol.MaxCouch {
		if err := p.rules.CheckPick(picks.Of(local)); err != nil {
			return err
		}
	}
	return nil
}

func (p *Party) refereed() bool { return p.room.Hub >= p.room.Machines }

// Update acts on what has happened since the last one, and on the time.
func (p *Party) Update(now time.Time, events []Event) {
	p.now, p.unread = now, now.Sub(p.now)/2
	if p.phase == Connecting {
		p.checkComeback()
		return
	}
	for i := range events {
		if p.phase != Ended {
			p.handle(&events[i])
		}
	}
	p.advance()
}

// Tick runs one frame of any match, and reports whether it took its input.
func (p *Party) Tick() (taken bool) {
	if p.match == nil {
		return false
	}
	taken = p.match.tick()
	p.advance()
	return taken
}

// advance draws every conclusion that the state allows. Each step may end the party.
func (p *Party) advance() {
	steps := [...]func(*Party){
		(*Party).updateMatch, (*Party).checkConns, (*Party).checkComeback, (*Party).checkEnding, (*Party).updateSide,
	}
	for _, step := range steps {
		if p.phase == Connecting || p.phase == Ended {
			return
		}
		step(p)
	}
}

func (p *Party) updateMatch() {
	if p.match != nil {
		p.match.update()
	}
}

func (p *Party) checkEnding() {
	if p.ending != nil && p.match == nil {
		p.End(p.ending)
	}
}

// updateSide lets a change of phase go out at once, and shows what comes of it.
func (p *Party) updateSide() {
	p.choosePhase()
	p.side.update()
	if p.phase != Ended {
		p.audience.update()
		p.choosePhase()
	}
}

// EndAfterMatch ends the party as soon as no match is under way. The first reason stands.
func (p *Party) EndAfterMatch(why *failure.Failure) { p.ending = cmp.Or(p.ending, why) }

// End is the one way out of a party. A nil reason is our own choice.
func (p *Party) End(why *failure.Failure) {
	if p.phase == Ended {
		return
	}
	if p.match != nil {
		p.match.stop(why)
	}
	if why != nil {
		p.detailf("%v", why)
		for c := range p.conns.all {
			p.sayWhyEnded(c, why)
		}
	}
	p.failure = why
	p.setPhase(Ended)
}

// Outputs returns what the network is to do, once. They are valid until the next
// call of any other method.
func (p *Party) Outputs() []Output { return p.conns.take() }

// Notices returns what has happened, once, on the same terms.
func (p *Party) Notices() []Notice {
	notices := p.notices
	p.notices = p.notices[:0]
	return notices
}

func (p *Party) notify(n Notice) { p.notices = append(p.notices, n) }

func (p *Party) setPhase(phase Phase) {
	if phase != p.phase {
		p.phase = phase
		p.notify(Notice{Kind: PhaseChanged, Phase: phase, Failure: p.failure})
	}
}

func (p *Party) progressf(format string, args ...any) {
	p.notify(Notice{Kind: Progress, Text: fmt.Sprintf(format, args...)})
}

func (p *Party) detailf(format string, args ...any) {
	p.notify(Notice{Kind: Detail, Text: fmt.Sprintf(format, args...)})
}

// tell gives news that the room outlives, unless it is about to end anyway.
func (p *Party) tell(news *failure.Failure) {
	switch {
	case p.match != nil:
		p.progressf("Going on, though %v", news)
	case news.Cause == failure.MatchOver:
		p.progressf("Too late: %v", news)
	case news.Cause == failure.Skipped:
		p.progressf("Next up, as %v", news)
	case p.ending == nil:
		p.progressf("Still waiting, though %v", news)
	default:
		return
	}
	p.news = news
	p.notify(Notice{Kind: News, Failure: news})
}
