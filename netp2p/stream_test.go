package netp2p

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/testkit/alloctest"
)

// Wires are replaced at random, losing whatever was on them, and the frame
// numbers wrap.
func TestAStreamDeliversOnceAndInOrderAcrossWires(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		from, to := stream{acked: math.MaxUint32 - 5}, stream{wanted: math.MaxUint32 - 5}
		var out, back, sent [][]byte
		send, reply := func(f []byte) { out = append(out, f) }, func(f []byte) { back = append(back, f) }
		for len(sent) < 40 || len(from.unacked) > 0 {
			var err error
			switch n := random.IntN(40); {
			case n == 0:
				out, back = nil, nil
				from.rewind()
			case n < 4 && len(sent) < 40:
				sent = append(sent, bytes.Repeat([]byte{byte(len(sent))}, random.IntN(3*framePayload)))
				err = from.queue(sent[len(sent)-1])
			case n < 24 && len(out) > 0:
				err, out = to.receive(out[0], reply), out[1:]
			case len(back) > 0:
				err, back = from.receive(back[0], send), back[1:]
			}
			if from.flush(send); err != nil || from.sentBytes > windowBytes+framePayload+frameHeader {
				t.Fatalf("seed %d: %v, with %d bytes in flight", seed, err, from.sentBytes)
			}
		}
		if !slices.EqualFunc(to.inbox, sent, bytes.Equal) || from.queuedBytes != 0 {
			t.Fatalf("seed %d: %d messages came of %d, and %d bytes are queued", seed, len(to.inbox), len(sent), from.queuedBytes)
		}
	}
}

func TestAFloodEndsTheStream(t *testing.T) {
	for name, c := range map[string]struct {
		kind         frameKind
		size, frames int
	}{
		"one endless message": {kindPart, framePayload, MaxMessage/framePayload + 1},
		"many empty messages": {kindLast, 0, maxUnreadMessages + 1},
		"many large messages": {kindLast, framePayload, maxUnreadBytes/framePayload + 2},
	} {
		var s stream
		for n := range c.frames {
			err := s.receive(newFrame(c.kind, uint32(n), make([]byte, c.size)), func([]byte) {})
			if errors.Is(err, neterror.ErrFlooded) != (n == c.frames-1) {
				t.Fatalf("%s: frame %d of %d gave %v", name, n+1, c.frames, err)
			}
		}
	}
}

func TestPollingAllocatesNothing(t *testing.T) {
	l, room := newLink(rooms.Peer{}), &Room{}
	for n := range 200 {
		l.onPacket([]byte{0, 1})
		_ = l.stream.receive(newFrame(kindLast, uint32(n), []byte{1}), func([]byte) {})
	}
	packets, messages := 0, 0
	// The last calls find the queues empty. One run, since the mean rounds down.
	allocations := alloctest.Count(func() {
		for range 150 {
			if _, ok := l.Receive(); ok {
				packets++
			}
			if _, ok := l.ReceiveReliable(); ok {
				messages++
			}
			_, _, _ = l.Err(), l.Relayed(), l.silence()
			_, _ = room.Poll()
		}
	})
	if allocations != 0 || packets != 200 || messages != 200 {
		t.Errorf("%v allocations for %d packets and %d messages", allocations, packets, messages)
	}
}

// FuzzPeer feeds a link what a broken peer might send on either channel.
func FuzzPeer(f *testing.F) {
	f.Add([]byte{3, 1, 0, 0, 0}, newFrame(kindLast, 0, []byte("hi")), newFrame(kindAck, 1, nil))
	f.Add([]byte{200}, newFrame(kindAck, 99, nil), newFrame(kindPart, math.MaxUint32, nil))
	f.Fuzz(func(t *testing.T, packet, first, second []byte) {
		l := newLink(rooms.Peer{})
		l.onPacket(packet)
		if p, ok := l.Receive(); ok && (len(p.Data) > MaxPacket || !bytes.HasPrefix(packet[1:], p.Data)) {
			t.Errorf("%x came out of %x", p.Data, packet)
		}
		s, discard := &l.stream, func([]byte) {}
		_ = s.queue(make([]byte, 2*windowBytes))
		for _, frame := range [][]byte{first, second} {
			if s.flush(discard); len(frame) >= frameHeader {
				_ = s.receive(frame, discard)
			}
			if s.sent > len(s.unacked) || s.sentBytes < 0 || s.sentBytes > s.queuedBytes {
				t.Errorf("%d frames and %d bytes in flight, of %d and %d", s.sent, s.sentBytes, len(s.unacked), s.queuedBytes)
			}
		}
	})
}

// FuzzRelayed feeds a link what a broken peer might send through the server.
func FuzzRelayed(f *testing.F) {
	f.Add([]byte{byte(socketPacket), 0, 0, 0, 0, 0, 0, 7}, []byte{byte(socketReceipt), 0, 0, 0, 0, 0}, false)
	f.Add(append([]byte{byte(socketFrame), 1, 255, 0, 0, 0}, newFrame(kindLast, 0, nil)...), []byte{byte(socketProbe), 0, 9, 9, 9, 9}, true)
	f.Fuzz(func(t *testing.T, first, second []byte, standby bool) {
		l, replies := newLink(rooms.Peer{}), 0
		l.socket = &socketRoute{began: time.Now(), send: func(rooms.Relayed) { replies++ }}
		l.probeSocket(true, true)
		for _, data := range [][]byte{first, second} {
			l.onRelayed(rooms.Event{Relayed: rooms.Relayed{Bytes: data, Standby: standby}})
		}
		if p, _ := l.Receive(); len(p.Data) > MaxPacket || replies > 4 || standby && l.hasOpened() {
			t.Errorf("a packet of %d bytes, %d replies, and open: %v", len(p.Data), replies, l.hasOpened())
		}
	})
}

func TestOnlyAStalledRelayOverTCPIsSentFewerPackets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for overTCP, want := range map[bool]int{true: 5, false: 50} {
			conn, sent := &connection{began: time.Now(), relayed: true, mayUseTCP: overTCP}, 0
			time.Sleep(time.Second)
			for range 50 {
				if conn.maySend() {
					sent++
				}
				time.Sleep(20 * time.Millisecond)
			}
			conn.noteHeard(nil)
			if sent != want || !conn.maySend() {
				t.Errorf("over TCP %v: %d were sent in a second of silence; want %d, and then all", overTCP, sent, want)
			}
		}
	})
}
