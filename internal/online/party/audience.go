package party

import (
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/rollback"
)

// feedFrames is how many confirmed frames go to a spectator at a time.
const feedFrames = 4

// audience is a hub's spectators, and its players who have yet to drop in. It only ever sends to them, and never waits, so
// none can slow the players.
type audience struct {
	party   *Party
	showing *audienceView // nil between matches
	piece   [1 + rollback.MaxPacketBytes]byte
}

// audienceView is one match, as spectators are sent it.
type audienceView struct {
	feed
	start *protocol.Start
}

// feed is what a hub's driver has for spectators.
type feed interface {
	Status() rollback.Status
	AppendFeed(dst []byte, after int) (data []byte, last int, err error)
	confirmedFrame() int
	view(start *protocol.Start) (view *protocol.View, state []byte)
}

// liveFeed is the feed of a rollback.Session or a rollback.Referee.
type liveFeed[S any] struct {
	source[S]
	encode func([]byte, *S) []byte
	epoch  uint16
}

type source[S any] interface {
	Status() rollback.Status
	Checkpoint() (rollback.Checkpoint, *S)
	AppendFeed(dst []byte, after int) (data []byte, last int, err error)
}

func (f liveFeed[S]) confirmedFrame() int {
	at, _ := f.Checkpoint()
	return at.Frame
}

func (f liveFeed[S]) view(start *protocol.Start) (*protocol.View, []byte) {
	at, state := f.Checkpoint()
	return &protocol.View{Start: *start, Epoch: f.epoch, Frame: at.Frame, Chain: at.Chain}, f.encode(nil, state)
}

func (a *audience) update() {
	p := a.party
	if p.match == nil {
		return
	}
	if a.showing == nil {
		a.showing = &audienceView{p.match.(interface{ feed() feed }).feed(), p.last}
	}
	playing := a.showing.Status() == rollback.StatusPlaying
	for _, c := range p.conns.list {
		if !a.includes(c) {
			c.shown, c.watching = nil, false
			continue
		}
		if c.shown != a.showing && playing {
			view, state := a.showing.view(a.showing.start)
			c.shown, c.fed, c.watching = a.showing, view.Frame, false
			c.send(p.now, view)
			c.sendPast(p.now, view.Start.Number, state)
		}
		if playing {
			a.send(c, feedFrames)
		} else {
			a.send(c, 1)
		}
	}
}

func (a *audience) includes(c *conn) bool {
	start := a.showing.start
	return c.state == ready && (c.role == asSpectator || start.DropIn && start.Seats.First(c.person) == protocol.NoSeat)
}

// send sends the frames that a spectator lacks, if there are enough of them.
func (a *audience) send(c *conn, enough int) {
	for c.shown != nil && c.shown == a.showing && a.showing.confirmedFrame()-c.fed >= enough {
		data, last, err := a.showing.AppendFeed(append(a.piece[:0], protocol.FeedMark), c.fed)
		if err != nil {
			c.shown = nil // to be shown the match afresh
			return
		}
		c.fed, c.sentAt = last, a.party.now
		c.out.copy(SendMessage, c.link, data)
	}
}

// finish sends the rest of a match.
func (a *audience) finish() {
	for _, c := range a.party.conns.list {
		if c.state == ready {
			a.send(c, 1)
		}
		c.shown, c.watching = nil, false
	}
	a.showing = nil
}
