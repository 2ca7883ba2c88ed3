package rollback

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

// sentGame is the toy with an encoding, behind some bytes that never change and
// some that always do.
type sentGame struct {
	toyGame
	ballast, churn int
}

func (g *sentGame) Encode(dst []byte, s *toy) []byte {
	dst = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(dst, uint64(s.frame)), s.mix)
	dst = append(dst, bytes.Repeat([]byte{7}, g.ballast)...)
	return append(dst, bytes.Repeat([]byte{byte(s.mix) | 1}, g.churn)...)
}

func (g *sentGame) Decode(s *toy, data []byte) error {
	if len(data) != 16+g.ballast+g.churn {
		return errors.New("not a toy")
	}
	*s = toy{int(binary.LittleEndian.Uint64(data)), binary.LittleEndian.Uint64(data[8:])}
	return nil
}

// litigant drives one client.
type litigant struct {
	*Client[toy, uint16]
	game   sentGame
	random *rand.Rand
	input  uint16
	odds   int // the input changes on one tick in this many; never if 0
	next   time.Duration
	hz     time.Duration
	off    bool

	confirmed  int
	snapshots  []Resync[toy]
	restoredAt time.Duration
	chunks     int // bytes
	packets    int // sent to it
}

// court is a refereed match in virtual time. The referee is the last node.
type court struct {
	t       testing.TB
	net     *lossylink.Network
	referee *Referee[toy, uint16]
	game    sentGame
	clients []*litigant
	rows    []row // the referee's, from frame 1
	now     time.Duration
	next    time.Duration
	sent    lossylink.Fingerprint
	each    func() // after each of the referee's ticks
}

func newCourt(t testing.TB, players int, link lossylink.Link, seed int, game sentGame) *court {
	c := &court{t: t, net: lossylink.New(players+1, uint64(seed)), game: game, clients: make([]*litigant, players)}
	c.net.ConnectAll(link)
	var err error
	c.referee, err = NewReferee(&c.game, &toy{}, RefereeConfig[toy, uint16]{
		Players: players, DroppedInput: gone, CleanInput: func(in uint16) uint16 { return in &^ gone },
		OnConfirm: func(f Confirmed[toy, uint16]) { c.rows = append(c.rows, rowOf(f)) },
	})
	if err != nil {
		t.Fatal(err)
	}
	for slot := range players {
		c.seat(slot, 0, seed)
	}
	return c
}

func rowOf(f Confirmed[toy, uint16]) row {
	r := row{state: *f.State, chain: f.Chain}
	copy(r.inputs[:], f.Inputs)
	return r
}

// seat starts a client, and holds every frame that it confirms to the referee's.
func (c *court) seat(slot int, epoch uint16, seed int) *litigant {
	l := &litigant{game: c.game, random: rand.New(rand.NewPCG(uint64(seed), uint64(slot))), odds: 10, hz: 60}
	l.next = c.now + time.Duration(l.random.Int64N(int64(frame)))
	var err error
	l.Client, err = NewClient(&l.game, &toy{}, ClientConfig[toy, uint16]{
		Players: len(c.clients), Local: slot, Epoch: epoch, Delay: slot % 3,
		OnConfirm: func(f Confirmed[toy, uint16]) {
			if l.confirmed++; f.Frame != l.confirmed || rowOf(f) != c.rows[f.Frame-1] {
				c.t.Fatalf("slot %d confirmed %+v as frame %d", slot, rowOf(f), l.confirmed)
			}
		},
		OnResync: func(s Resync[toy]) {
			if s.Frame <= l.confirmed || s.AgreedFrame != l.confirmed || *s.State != c.rows[s.Frame-1].state {
				c.t.Fatalf("slot %d restored %+v after frame %d", slot, s, l.confirmed)
			}
			if s.State = new(*s.State); s.Ours != nil {
				s.Ours = new(*s.Ours)
			}
			l.confirmed, l.snapshots, l.restoredAt = s.Frame, append(l.snapshots, s), c.now
		},
	})
	if err != nil {
		c.t.Fatal(err)
	}
	c.clients[slot] = l
	return l
}

func (c *court) hub() int { return len(c.clients) }

func (c *court) run(until time.Duration) *court {
	for {
		slot, at := -1, c.next
		for i, l := range c.clients {
			if l.next < at {
				slot, at = i, l.next
			}
		}
		if at >= until {
			return c
		}
		if c.now = at; slot < 0 {
			c.tickReferee()
		} else {
			c.tickClient(slot)
		}
	}
}

func (c *court) tickReferee() {
	c.next += frame
	for from, data, ok := c.net.Receive(c.now, c.hub()); ok; from, data, ok = c.net.Receive(c.now, c.hub()) {
		_ = c.referee.Receive(c.now, from, data)
	}
	tick := c.referee.Tick
	if len(c.rows) == 0 && !c.referee.Ready() && c.now < 2*second {
		tick = c.referee.Poll
	}
	for _, p := range tick(c.now) {
		if len(p.Data) > MaxPacketBytes {
			c.t.Fatalf("a packet of %d bytes", len(p.Data))
		}
		if c.clients[p.To].packets++; p.Data[2] == isChunk {
			c.clients[p.To].chunks += len(p.Data)
		}
		c.net.Send(c.now, c.hub(), p.To, p.Data)
		c.sent.Add(c.now, p.Data)
	}
	if c.each != nil {
		c.each()
	}
}

func (c *court) tickClient(slot int) {
	l := c.clients[slot]
	l.next += l.Interval() * 60 / l.hz
	if l.off {
		return
	}
	for _, data, ok := c.net.Receive(c.now, slot); ok; _, data, ok = c.net.Receive(c.now, slot) {
		if err := l.Receive(c.now, data); errors.Is(err, ErrInvalidPacket) {
			c.t.Fatalf("slot %d refused % x", slot, data)
		}
	}
	send, taken := l.Tick(c.now, l.input)
	for _, p := range send {
		c.net.Send(c.now, slot, c.hub(), p.Data)
		c.sent.Add(c.now, p.Data)
	}
	if taken && l.odds > 0 && l.random.IntN(l.odds) == 0 {
		l.input = uint16(l.random.IntN(gone))
	}
	if l.State().frame != l.Frame() || l.Frame()-l.PreviousState().frame > 1 || l.Frame()-l.ConfirmedFrame() > maxWindow {
		c.t.Fatalf("slot %d shows %d after %d as frame %d, with %d confirmed", slot, l.State().frame, l.PreviousState().frame, l.Frame(), l.ConfirmedFrame())
	}
}

// finish ends the match, and requires everyone who is left to end on the referee's frame.
func (c *court) finish() {
	c.t.Helper()
	c.referee.EndAt(len(c.rows) + 30)
	c.run(c.now + 4*second)
	want, state := c.referee.Checkpoint()
	for slot, l := range c.clients {
		if got, _ := l.Checkpoint(); !c.referee.PeerStats(slot).Dropped && (l.Status() != StatusDone || got.Frame != want.Frame || got.Chain != want.Chain || *l.State() != *state) {
			c.t.Fatalf("slot %d is %v at %+v, and the referee at %+v", slot, l.Status(), got, want)
		}
	}
	if c.referee.Status() != StatusDone {
		c.t.Fatalf("the referee is %v", c.referee.Status())
	}
}

// smooth requires that the given clients never stalled, were overruled or got a snapshot.
func (c *court) smooth(slots ...int) {
	c.t.Helper()
	for _, slot := range slots {
		if l := c.clients[slot]; l.Stats().StalledTicks > 0 || l.Stats().Overruled > 0 || l.chunks > 0 {
			c.t.Errorf("slot %d: %+v, and %d bytes of snapshots", slot, l.Stats(), l.chunks)
		}
	}
}
