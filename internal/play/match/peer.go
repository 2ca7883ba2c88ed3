package match

import (
	"fmt"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/rollback"
)

const (
	// firstTrips is how many round trips the handshake measures.
	firstTrips = 4
	// pingEvery is the pause between later pings, which show that we are alive
	// while no match does.
	pingEvery = 250 * time.Millisecond
)

// peer is another player in a party.
type peer struct {
	seat    int
	link    *netp2p.Link
	hello   *hello // nil until it has come, and matched ours
	wish    wish
	heardAt time.Time
	gone    error // why they are out of a match that goes on without them

	missed    bool // the log has said that they are silent
	returning bool // their game has started again, and has yet to say hello
	// What they have told us, if it is our game that has started again.
	resume *resume
	past   parcel

	// One ping is out at a time, so a lost one spoils only its own sample.
	pinged   uint32
	pingedAt time.Time
	awaited  bool
	trips    [9]time.Duration // the latest round trips, in a ring
	measured int
}

// absentee stands for a player who left a match before we came back to it.
func absentee(seat int) *peer {
	p := &peer{seat: seat}
	p.gone = &NetworkError{fmt.Errorf("%s left", p.who())}
	return p
}

// who names the peer in a sentence.
func (p *peer) who() string {
	switch {
	case p.seat == rooms.RefereeSeat:
		return "the referee"
	case p.hello != nil && p.hello.Name != "":
		return p.hello.Name
	case p.seat == hostSeat:
		return "the host"
	}
	return fmt.Sprintf("player %d", p.seat+1)
}

// send can only fail on a link that has ended or is about to, which listen notices.
func (p *peer) send(m message) { _ = p.link.SendReliable(m.encode()) }

// sendParcel sends a recording.
func (p *peer) sendParcel(epoch int, recording []byte) {
	for len(recording) > 0 {
		n := min(len(recording), pieceBytes)
		p.send(message{Piece: &piece{Epoch: epoch, Data: recording[:n], Last: n == len(recording)}})
		recording = recording[n:]
	}
}

// parcel is a recording that is arriving in pieces.
type parcel struct {
	data  []byte
	whole bool
}

func (p *parcel) add(next *piece) error {
	if p.whole {
		return errOutOfTurn
	}
	if len(p.data)+len(next.Data) > maxRecording {
		return fmt.Errorf("a recording of more than %d bytes", maxRecording)
	}
	p.data, p.whole = append(p.data, next.Data...), next.Last
	return nil
}

// greeted reports whether the handshake with the peer is complete.
func (p *peer) greeted() bool { return p.hello != nil && p.measured >= firstTrips }

// ping sends the next ping, if it is due.
func (p *peer) ping(now time.Time) {
	if p.hello == nil || p.returning || p.awaited || p.greeted() && now.Sub(p.pingedAt) < pingEvery {
		return
	}
	p.pinged, p.pingedAt, p.awaited = p.pinged+1, now, true
	p.send(message{Ping: &ping{Serial: p.pinged}})
}

// pong takes an answer that has lain unread for a time. Both sides' waits are
// taken off the trip, or a slow display would pass for a slow link.
func (p *peer) pong(now time.Time, answer *ping, unread time.Duration) {
	if p.awaited && answer.Serial == p.pinged {
		p.trips[p.measured%len(p.trips)] = max(now.Sub(p.pingedAt)-unread-time.Duration(answer.Waited)*time.Microsecond, 0)
		p.measured++
		p.awaited = false
	}
}

// roundTrip returns the median of the latest trips, and how far that is above
// the best. A mean would follow the odd ping that had to be sent again.
func (p *peer) roundTrip() (rtt, jitter time.Duration) {
	ring := p.trips
	trips := ring[:min(p.measured, len(ring))]
	if len(trips) == 0 {
		return 0, 0
	}
	slices.Sort(trips)
	rtt = trips[(len(trips)-1)/2]
	return rtt, rtt - trips[0]
}

// delay returns the input delay that suits the link.
func (p *peer) delay() int { return rollback.PickDelay(p.roundTrip()) }
