package party

import (
	"encoding/binary"
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/rollback"
)

const (
	// A piece of the feed has pieceFrames, and a checksum. A spectator is sent
	// batchFrames at a time, and one who is to drop in each piece at once.
	pieceFrames, batchFrames = 6, 30
	// aliveEvery is the pause between the empty packets that show a spectator that we are
	// still here. They take the place of the link's own heartbeats.
	aliveEvery = 180 * time.Millisecond
	// A spectator whose own round trip has grown by crowding shares the queue that a
	// player's packets wait in. Some are sent away each shedEvery.
	crowding, shedEvery = 100 * time.Millisecond, 2 * time.Second
	// fullFor is how long after that a newcomer is turned away, who would fill the queue again.
	fullFor = time.Minute
	// A longPause of our own loop makes every round trip long, with no queue.
	longPause = 500 * time.Millisecond
)

// audience is a hub's spectators, and its members who are not in the match. For the
// player who feeds a hub that is not, it is that hub. It only ever sends to them, and
// never waits, so none can slow the players.
type audience struct {
	party      *Party
	showing    *audienceView // nil between matches
	spareUntil time.Time     // nobody is shed before it
	fullUntil  time.Time
}

// audienceView is one match, as spectators are sent it.
type audienceView struct {
	feed
	start *protocol.Start
}

// feed is what a driver has for its audience.
type feed interface {
	Status() rollback.Status
	AppendFeed(dst []byte, after int) (data []byte, last int, err error)
	confirmedFrame() int
	view(start *protocol.Start) (view *protocol.View, state []byte)
}

// liveFeed is the feed of a rollback.Session, Referee or Spectator.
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
	if p.match == nil || p.role&asHub == 0 && (!p.Group() || p.refereed() || !p.fighting()) {
		return
	}
	if a.showing == nil {
		a.showing = &audienceView{p.match.feed(), p.last}
	}
	playing := a.showing.Status() == rollback.StatusPlaying
	for c := range p.conns.all {
		if !a.includes(c) {
			c.shown, c.watching = nil, false
			continue
		}
		if c.role == asSpectator && c.shown == nil && p.now.Before(a.fullUntil) {
			a.sendAway(c)
			continue
		}
		if c.shown != a.showing && playing && p.roster.Playing {
			view, state := a.showing.view(a.showing.start)
			c.shown, c.fed, c.sent, c.batch, c.watching = a.showing, view.Frame, view.Frame, c.batch[:0], false
			c.send(p.now, view)
			c.sendPast(p.now, view.Start.Number, state)
		}
		switch {
		case a.endIsInDoubt():
		case !playing:
			a.send(c, 1, 1)
		case c.idle:
			a.send(c, pieceFrames, batchFrames)
		default:
			a.send(c, pieceFrames, pieceFrames)
		}
		if c.idle && p.now.Sub(c.packetAt) >= aliveEvery {
			c.sendPacket(p.now, nil)
		}
	}
	if 2*p.unread > longPause {
		a.spareUntil = p.now.Add(shedEvery)
	}
	if p.slowAt.Equal(p.now) && !p.now.Before(a.spareUntil) {
		a.shed()
	}
}

// shed sends away the later half of the spectators who are in the players' way.
func (a *audience) shed() {
	p := a.party
	var crowd []*conn
	for _, c := range p.conns.list {
		if c.role == asSpectator && c.state == ready && c.queueing(p.now) > crowding {
			crowd = append(crowd, c)
		}
	}
	for _, c := range crowd[len(crowd)/2:] {
		a.spareUntil, a.fullUntil = p.now.Add(shedEvery), p.now.Add(fullFor)
		a.sendAway(c)
	}
}

func (a *audience) sendAway(c *conn) {
	p := a.party
	p.dismiss(c, failure.New(failure.Crowded, p.who(c), "a spectator was sent away, because the line is too slow for them and the match"))
}

func (a *audience) includes(c *conn) bool {
	p, start := a.party, a.showing.start
	switch {
	case c.state != ready || start.Seats.First(c.person) != protocol.NoSeat:
		return false
	case p.role&asHub == 0:
		return c.role&asHub != 0 && p.roster.Source == p.self.Place
	}
	return c.role == asSpectator || start.DropIn || p.Group() && c.revision > 0
}

// send adds to a spectator's batch each time that there are frames for a piece, and sends a full one.
func (a *audience) send(c *conn, piece, batch int) {
	for c.shown != nil && c.shown == a.showing && a.showing.confirmedFrame()-c.fed >= piece {
		if len(c.batch) == 0 {
			c.batch = append(c.batch, protocol.FeedMark)
		}
		data, last, err := a.showing.AppendFeed(append(c.batch, 0, 0), c.fed)
		if err != nil {
			c.shown = nil // to be shown the match afresh
			return
		}
		binary.LittleEndian.PutUint16(data[len(c.batch):], uint16(len(data)-len(c.batch)-2))
		c.batch, c.fed = data, last
	}
	if c.shown != nil && c.fed-c.sent >= batch {
		c.out.copy(SendMessage, c.link, c.batch)
		c.batch, c.sent, c.sentAt = c.batch[:0], c.fed, a.party.now
	}
}

// endIsInDoubt reports whether the others may have gone on without us, to another end.
func (a *audience) endIsInDoubt() bool {
	return a.showing != nil && a.showing.Status() == rollback.StatusEnding && !a.party.refereed()
}

// finish sends the rest of a match, unless it may not be what the others played.
func (a *audience) finish(outcome Outcome) {
	doubtful := outcome.Failure != nil && (outcome.Failure.Cause == failure.Dropped || a.endIsInDoubt())
	for _, c := range a.party.conns.list {
		if c.state == ready && !doubtful {
			a.send(c, 1, 1)
		}
		c.shown, c.watching = nil, false
	}
	a.showing = nil
}
