package party

import (
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/rollback"
)

const (
	// firstTrips is how many round trips a player's handshake measures.
	firstTrips = 4
	// pingEvery is the pause between later pings, where no packets flow.
	pingEvery = 250 * time.Millisecond
	// A spectator is pinged less. Its pongs show that it is alive, so it hardly needs pings of its own.
	spectatorPingEvery = time.Second

	// A quota allows this many messages a second, in bursts of five seconds' worth.
	// A long message counts once more for each quotaBytes.
	quotaPerSecond, quotaBurst, quotaBytes = 60, 300, 1 << 10

	noLink LinkID = -1
)

// state is how far a connection has got, whatever the roles at its ends.
type state uint8

const (
	greeting  state = 1 << iota // the link is up, and their hello has yet to come
	measuring                   // it matched ours, and the first round trips are being timed
	ready
	restarting // there is no link: their game has started again, or ours has
	forwarded  // the link is lost, but another player may carry their inputs

	greeted = measuring | ready
)

// role is what one end of a connection is. A host without a referee is two at once.
type role uint8

const (
	asHub role = 1 << iota
	asPlayer
	asSpectator

	asAnyone = asHub | asPlayer | asSpectator
)

// conn is our connection to one other game. It outlives a link if that game
// crashes, so that it has its countdown in which to come back.
type conn struct {
	out   *outbox
	link  LinkID
	state state
	role  role
	// person has only a Place until known is set, by a hello or another's word.
	person protocol.Person
	known  bool
	// mayReturn says that the link can be the known person's. If not, it is a stranger's.
	mayReturn bool
	rejoined  bool
	route     routes.Route
	hello     protocol.Hello

	timeout time.Duration
	heardAt time.Time
	// byPackets says that only packets show life, because a match needs their inputs.
	byPackets bool
	// idle says that one end only watches, so the link is kept alive with less.
	idle bool
	// early holds messages that take one end for a hub before the server has said so here.
	early  [][]byte
	missed bool          // the log has said that they are silent
	quota  *rate.Limiter // nil for an equal, who has nothing to gain by flooding us

	// One ping is out at a time, so a lost one spoils only its own sample.
	pinged   uint32
	pingedAt time.Time
	awaited  bool
	trips    [9]time.Duration // the latest round trips, in a ring
	measured int
	best     time.Duration // the shortest of all
	sentAt   time.Time     // a message
	packetAt time.Time

	talk *rate.Limiter // of their lines, at a hub

	told
	briefing
}

// told is what has been sent on a link, of all that is sent whenever it changes.
type told struct {
	selection    protocol.Selection // to a hub
	hasSelection bool
	revision     int // of the roster, from a hub
	eveningOf    *evening.Evening
	evening      int // its revision
	rosterAt     time.Time
	handedOver   bool // a Handover has gone, or at a hub has come
	mods         protocol.Transfer
	awaitsMods   *protocol.Hello // theirs, while Mods are on their way in either direction
	silentSince  time.Time       // what that roster said of them
	shown        *audienceView
	fed, sent    int // up to these frames: in the batch, and on its way
	batch        []byte
	watching     bool // they have said that they have it
}

// attach moves the connection onto a link that has just opened.
func (c *conn) attach(now time.Time, e *Event) {
	c.mayReturn = e.Rejoined || c.state == restarting && c.hello.Run == 0
	c.link, c.state, c.rejoined, c.route = e.Link, greeting, e.Rejoined, e.Route
	c.heardAt, c.byPackets, c.awaited, c.measured = now, false, false, 0
	c.told, c.briefing, c.early = told{}, briefing{}, nil
}

// expectAgain lets the next link be the same person's, though it does not come by their token.
func (c *conn) expectAgain() { c.hello = protocol.Hello{} }

// detach goes on without a link.
func (c *conn) detach(next state) { c.link, c.state = noLink, next }

func (c *conn) is(states state) bool { return c.state&states != 0 }
func (c *conn) plays() bool          { return c.role&asPlayer != 0 }

func (c *conn) send(now time.Time, m protocol.Message) {
	if c.link != noLink {
		c.sentAt = now
		c.out.add(Output{SendMessage, c.link, protocol.Encode(m)})
	}
}

func (c *conn) sendPast(now time.Time, match int, past []byte) {
	for _, piece := range protocol.Pieces(match, past) {
		c.send(now, &protocol.Past{Piece: piece})
	}
}

func (c *conn) sendPacket(now time.Time, data []byte) {
	if c.is(greeted) {
		c.packetAt = now
		c.out.copy(SendPacket, c.link, data)
	}
}

// withinQuota counts a message, and reports whether it was allowed.
func (c *conn) withinQuota(now time.Time, bytes int) bool {
	return c.quota == nil || c.quota.AllowN(now, 1+min(bytes, protocol.MaxBytes)/quotaBytes)
}

// heard notes a message. Only by answering pings does a stranger get more time.
func (c *conn) heard(now time.Time) {
	if c.state == ready && !c.byPackets {
		c.heardAt = now
	}
}

func (c *conn) silence(now time.Time) time.Duration { return max(now.Sub(c.heardAt), 0) }

// ping sends the next ping, if it is due.
func (c *conn) ping(now time.Time, ours role) {
	if !c.is(greeted) || c.awaited {
		return
	}
	due := c.state == measuring
	switch {
	case due:
	case c.idle && ours&asHub == 0:
		due = now.Sub(c.sentAt) >= 2*spectatorPingEvery
	case c.idle:
		due = now.Sub(c.pingedAt) >= spectatorPingEvery
	default:
		due = now.Sub(c.pingedAt) >= pingEvery && now.Sub(c.packetAt) >= pingEvery
	}
	if due {
		c.pinged, c.pingedAt, c.awaited = c.pinged+1, now, true
		c.send(now, &protocol.Ping{Serial: c.pinged})
	}
}

// pong takes an answer that has lain unread for a time. Both sides' waits are
// taken off the trip, or a slow display would pass for a slow link.
func (c *conn) pong(now time.Time, answer *protocol.Pong, unread time.Duration) {
	if !c.awaited || answer.Serial != c.pinged {
		return
	}
	trip := max(now.Sub(c.pingedAt)-unread-time.Duration(answer.Waited)*time.Microsecond, 0)
	if c.trips[c.measured%len(c.trips)] = trip; c.measured == 0 || trip < c.best {
		c.best = trip
	}
	c.measured++
	c.awaited = false
	if c.state == measuring {
		c.heardAt = now
	}
	if c.measured >= firstTrips {
		c.state = ready
	}
}

// roundTrip returns the median of the latest trips, and how far that is above
// the best. A mean would follow the odd ping that had to be sent again.
func (c *conn) roundTrip() (rtt, jitter time.Duration) {
	ring := c.trips
	trips := ring[:min(c.measured, len(ring))]
	if len(trips) == 0 {
		return 0, 0
	}
	slices.Sort(trips)
	rtt = trips[(len(trips)-1)/2]
	return rtt, rtt - trips[0]
}

// queueing returns how much longer than at best the latest round trips took, or are taking.
func (c *conn) queueing(now time.Time) time.Duration {
	trip := func(ago int) time.Duration { return c.trips[max(c.measured-ago, 0)%len(c.trips)] }
	var waiting time.Duration
	if c.awaited {
		waiting = now.Sub(c.pingedAt)
	}
	if trip(1) < trip(2) && waiting < trip(1) {
		return 0 // The queue is draining.
	}
	// It takes two long trips in a row, since an outage makes only one.
	return min(trip(1), max(trip(2), waiting)) - c.best
}

func (c *conn) line() protocol.Line {
	rtt, jitter := c.roundTrip()
	return protocol.Line{RTT: rtt, Jitter: jitter, Route: c.route}
}

// delay returns the input delay that suits the link.
func (c *conn) delay() int { return rollback.PickDelay(c.roundTrip()) }

// conns is every connection, in the order that they were made.
type conns struct {
	outbox
	list []*conn
}

// all yields each connection. The loop may remove any of them.
func (cs *conns) all(yield func(*conn) bool) {
	var room [protocol.MaxMembers + 1]*conn
	for _, c := range append(room[:0], cs.list...) {
		if c.state != 0 && !yield(c) {
			return
		}
	}
}

// at returns the connection to a place, or nil.
func (cs *conns) at(place int) *conn {
	for _, c := range cs.list {
		if c.person.Place == place {
			return c
		}
	}
	return nil
}

// to returns the connection to a person, in whichever run, or nil.
func (cs *conns) to(person protocol.Person) *conn {
	if c := cs.at(person.Place); c != nil && c.known && c.person.Identity == person.Identity {
		return c
	}
	return nil
}

// on returns the connection that has a link, or nil.
func (cs *conns) on(link LinkID) *conn {
	for _, c := range cs.list {
		if c.link == link {
			return c
		}
	}
	return nil
}

// remove hangs up.
func (cs *conns) remove(c *conn) {
	if c.link != noLink {
		cs.add(Output{Kind: HangUp, Link: c.link})
	}
	c.link, c.state = noLink, 0
	cs.list = slices.DeleteFunc(cs.list, func(other *conn) bool { return other == c })
}
