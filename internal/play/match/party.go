package match

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/plaintext"
	"github.com/backstep-game/backstep/netp2p"
)

const hostSeat = 0

// Phase is where a party is, and so which screen to show.
type Phase uint8

// The phases. Any of them can lead to Ended.
const (
	Connecting Phase = iota // opening or finding the room
	Waiting                 // in the room, with seats empty; a host shows the Invite
	Greeting                // comparing games and measuring the round trip
	Selecting               // choosing fighters and the stage
	Playing                 // Match is under way, and needs its ticks
	Finished                // Match is over; next is a rematch or Selecting
	Ended                   // Err says why, unless this player left
)

func (p Phase) String() string {
	return [...]string{"connecting", "waiting", "greeting", "selecting", "playing", "finished", "ended"}[p]
}

// Party is the players in one room, from the invite through any number of
// matches to the goodbye. Call Poll on every drawn frame, whatever the screen,
// and Close at the end.
type Party struct {
	options Options
	door    *door
	room    *netp2p.Room // nil while Connecting
	hello   hello
	log     Log
	now     time.Time
	unread  time.Duration // how long ago, on average, this Poll's messages came

	phase      Phase
	phaseAt    time.Time
	slot       int
	hosted     *Room // a host's
	format     Format
	stages     []uint8 // that suit it
	seats      int
	peers      [sim.MaxPlayers]*peer // by seat
	wish       wish                  // ours
	match      *Match                // the latest
	watch      *watch                // nil unless we are a spectator
	refereed   *refereed             // nil unless we play under a referee
	gallery    gallery
	saved      *SavedSeat // the seat that we came to take back
	greetedAt  time.Time  // when we first said hello
	resumedAt  time.Time  // when a survivor last said where the party is
	port       PortState
	portErr    error
	fight      *fight // the latest
	unattended bool   // nobody is here to read a notice, and wait on
	notice     error
	err        error
	closed     <-chan struct{}
}

// Seat is one player, as the screens between matches show them.
type Seat struct {
	Taken   bool
	Bot     bool
	Team    uint8  // 0 fights alone
	Name    string // plain text, perhaps empty
	Fighter uint8  // under their cursor
	// Ready means that they have settled on Fighter or, after a match, want a rematch.
	Ready bool
	// Selecting means that they are at the select screen.
	Selecting bool
	RTT       time.Duration // from us
}

func newParty(options Options, saved *SavedSeat) *Party {
	p := &Party{
		options: options, saved: saved, unattended: options.Bot != nil,
		log: Log{progress: options.Progress, posted: make(chan string, logLines)},
		hello: hello{
			Versions: ourVersions, Ruleset: describe(options.Rules),
			Name: plaintext.Clean(options.Name, plaintext.MaxPlayerName), Frames: options.Frames,
			Seal: uint16(rand.Uint32()) | 1<<15, // above any count of matches
		},
		wish: wish{Fighter: options.Fighter, Stage: options.Stage},
	}
	p.gallery = gallery{
		hello: &p.hello, timeout: options.timeout(),
		hangUp: func(link *netp2p.Link) { p.door.hangUp(link) }, note: func(text string) { p.log.keep(p.now, text) },
	}
	return p
}

// Poll acts on what has arrived and on the time that has passed.
func (p *Party) Poll(now time.Time) {
	p.now, p.unread = now, now.Sub(p.now)/2
	p.log.flush(now)
	if p.phase == Connecting {
		p.connect()
	}
	if p.phase == Connecting || p.phase == Ended {
		return
	}
	if p.admit(); p.watch != nil {
		p.watch.poll()
		return
	}
	if p.refereed != nil {
		p.refereed.poll()
		return
	}
	p.pollPort()
	for peer := range p.present {
		p.listen(peer)
	}
	switch p.phase {
	case Waiting, Greeting:
		p.gather()
	case Selecting, Finished:
		p.choose()
	case Playing:
		p.fight.poll()
	}
	if p.phase != Playing {
		for peer := range p.present {
			peer.ping(now)
		}
	}
	if p.phase == Playing {
		p.gallery.poll(now, p.fight.showing())
	} else if p.phase != Ended {
		p.gallery.poll(now, nil)
	}
}

// present yields the peers who are still with us.
func (p *Party) present(yield func(*peer) bool) {
	for seat := range p.peers {
		if peer := p.peers[seat]; peer != nil && peer.gone == nil && p.phase != Ended && !yield(peer) {
			return
		}
	}
}

func (p *Party) broadcast(m message) {
	if p.refereed != nil {
		p.refereed.referee.send(m)
	}
	for peer := range p.present {
		peer.send(m)
	}
}

func (p *Party) enter(phase Phase) { p.phase, p.phaseAt = phase, p.now }

func (p *Party) logf(format string, args ...any) { p.log.add(p.now, fmt.Sprintf(format, args...)) }

// Close says goodbye, completes the recording of any match, and hangs up. It
// returns at once; wait on the channel before the program exits.
func (p *Party) Close() <-chan struct{} {
	p.end(nil)
	return p.closed
}

// end is the one way out of a party. A nil reason is this player's own choice.
func (p *Party) end(reason error) {
	if p.phase == Ended {
		return
	}
	if p.phase == Playing {
		switch {
		case p.watch != nil:
			p.watch.show.abandon(reason)
		case p.refereed != nil:
			p.refereed.fight.abandon(reason)
		default:
			p.fight.abandon(reason)
		}
	}
	if reason != nil {
		p.log.keep(p.now, reason.Error())
	}
	p.err, p.closed = reason, p.door.close()
	p.enter(Ended)
}

// Phase returns where the party is.
func (p *Party) Phase() Phase { return p.phase }

// Err returns why the party Ended, as one sentence. It is a *NetworkError unless
// the cause was what the player typed, and nil if they left.
func (p *Party) Err() error { return p.err }

// Notice returns why the last guest could not join a room that is still open, or nil.
func (p *Party) Notice() error { return p.notice }

// Invite returns the room's invite, once past Connecting.
func (p *Party) Invite() string {
	if p.room == nil {
		return ""
	}
	return p.room.Invite()
}

// LocalOnly reports whether the invite works only on this machine's network.
func (p *Party) LocalOnly() bool { return p.room != nil && p.room.LocalOnly() }

// Slot returns this player's seat, which is their slot in each match. The host's
// is 0, and a spectator's -1.
func (p *Party) Slot() int { return p.slot }

// Seats returns how many people the room is for, once past Connecting.
func (p *Party) Seats() int { return p.seats }

// Slots returns how many fight, bots and all. A guest knows that, and the
// Format, once the host has said hello.
func (p *Party) Slots() int { return p.seats + len(p.format.Bots) }

// Format returns what the room plays.
func (p *Party) Format() Format { return p.format }

// Stages returns the stages that suit the Format.
func (p *Party) Stages() []uint8 { return p.stages }

// Spectating reports whether we only watch. A spectator's party is Waiting
// until the first match, and then Playing and Finished in turn.
func (p *Party) Spectating() bool { return p.watch != nil }

// Watchers returns how many spectators there are. Only the host knows or, under
// a referee, every player.
func (p *Party) Watchers() int {
	if p.refereed != nil {
		return p.refereed.table.Watchers
	}
	return p.gallery.count()
}

// Seat describes the player in a slot.
func (p *Party) Seat(slot int) (seat Seat) {
	switch {
	case slot < 0 || slot >= p.Slots():
	case slot >= p.seats:
		seat = Seat{Taken: true, Bot: true, Name: botName, Fighter: p.format.Bots[slot-p.seats].Fighter, Ready: true}
	case p.refereed != nil && slot != p.slot:
		seat = p.refereed.person(slot)
	case p.watch == nil:
		seat = p.person(slot)
	case p.match != nil:
		seat = Seat{Taken: true, Name: p.match.names[slot], Fighter: p.match.setup.Players[slot].Character}
	}
	if 0 <= slot && slot < len(p.format.Teams) {
		seat.Team = p.format.Teams[slot]
	}
	return seat
}

func (p *Party) person(slot int) Seat {
	seat, chosen := Seat{Taken: true, Name: p.hello.Name}, p.wish
	if slot != p.slot {
		peer := p.peers[slot]
		if peer == nil || peer.hello == nil || peer.gone != nil {
			return Seat{}
		}
		seat.Name, chosen = peer.hello.Name, peer.wish
		seat.RTT, _ = peer.roundTrip()
	}
	seat.Fighter, seat.Ready, seat.Selecting = chosen.Fighter, chosen.Ready, chosen.Selecting
	return seat
}

// Stage returns the stage under the host's cursor.
func (p *Party) Stage() uint8 {
	if p.refereed != nil && p.slot != hostSeat {
		if stage := p.refereed.table.Places[hostSeat].Wish.Stage; slices.Contains(p.stages, stage) {
			return stage
		}
	}
	if host := p.peers[hostSeat]; host != nil {
		return host.wish.Stage
	}
	return p.wish.Stage
}

// Match returns the latest match, or nil before the first. Each rematch is a
// new one. A party can go from Playing to Ended in one Poll, so ask the match
// itself whether it is Over and how.
func (p *Party) Match() *Match { return p.match }

// Log returns the network log.
func (p *Party) Log() *Log { return &p.log }
