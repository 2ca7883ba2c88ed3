package rollback

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/alloctest"
)

// forge makes a well-formed packet from one player to slot 0, with any header
// and with the given input for every frame.
func forge(from *player, input uint16, edit func(*header)) []byte {
	log := from.line.log
	for slot := range log.inputs {
		for i := range log.inputs[slot] {
			log.inputs[slot][i] = input
		}
	}
	h := header{have: log.have}
	edit(&h)
	return seal(encode([]byte{0, 0}, &h, &log, &from.offers, from.address), 0)
}

func block(h *header, slot, first, last int) {
	h.blocks |= only(slot)
	h.have[slot], h.spans[slot] = last, span{first, last}
}

func TestImpossiblePacketsAreRefused(t *testing.T) {
	r := newRig(t, 2, profile("continent"), 1)
	r.run(5 * second)
	a, b := r.players[0], r.players[1]
	head := b.line.log.have[1]
	for name, data := range map[string][]byte{
		"oversized":           seal(make([]byte, MaxPacketBytes+1), 0),
		"trailing bytes":      seal(append(forge(b, 1, func(*header) {}), 0), 0),
		"far future":          forge(b, 1, func(h *header) { block(h, 1, head+5000, head+5001) }),
		"before frame 1":      forge(b, 1, func(h *header) { block(h, 1, -3, 2) }),
		"too many inputs":     forge(b, 1, func(h *header) { block(h, 1, head-maxBlock, head) }),
		"ack of the unsent":   forge(b, 1, func(h *header) { h.have[0] += 50 }),
		"check of the unsent": forge(b, 1, func(h *header) { h.flags, h.have[1], h.check.frame = hasReport, head+50, head+50 }),
		"offer of no seat":    seal(append(forge(b, 1, func(h *header) { block(h, 1, 288, head) }), 0, 0, 1, 0, 0, 9, 0), 0),
		"offer off its frame": seal(append(forge(b, 1, func(h *header) { block(h, 1, 288, head) }), 0, 0, 1, 1, 1, 9, 0), 0),
		"no such slot":        forge(b, 1, func(h *header) { h.flags, h.roster.dropped = hasRoster, only(3) }),
		"drops itself":        forge(b, 1, func(h *header) { h.flags, h.roster.dropped = hasRoster, only(1) }),
	} {
		if err := a.Receive(r.now, 1, data); !errors.Is(err, ErrInvalidPacket) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, from := range []int{-1, 0, 2} {
		if a.Receive(r.now, from, forge(b, 1, func(*header) {})) == nil {
			t.Errorf("took a packet from slot %d", from)
		}
	}
	r.finish()
}

func TestRewrittenAndForgedInputsChangeNothing(t *testing.T) {
	r := newRig(t, 3, profile("lan"), 1)
	r.run(second)
	r.each = func(slot int, p *player) {
		if slot != 0 || p.Status() != StatusPlaying {
			return
		}
		have := p.line.log.have
		data := forge(r.players[1], 0x666, func(h *header) {
			block(h, 1, have[1]-40, have[1]) // its own past
			block(h, 2, have[2], have[2]+10) // another's future, unasked
			block(h, 0, have[0]-5, have[0])  // ours
		})
		if err := p.Receive(r.now, 1, data); err != nil {
			t.Fatal(err)
		}
	}
	r.run(5 * second)
	r.finish()
}

func TestFloodsCostNoMemoryAndNoPackets(t *testing.T) {
	r := newRig(t, 2, profile("continent"), 1)
	r.run(second)
	a, random := r.players[0], rand.NewChaCha8([32]byte{})
	valid, junk := forge(r.players[1], 0, func(*header) {}), make([]byte, 2*MaxPacketBytes)
	accepted := 0
	allocs := alloctest.Count(func() {
		for i := range 50_000 {
			garbage := junk[:i%40+i%1000/999*MaxPacketBytes]
			_, _ = random.Read(garbage)
			if a.Receive(r.now, 1, garbage) == nil {
				accepted++
			}
			if err := a.Receive(r.now, 1, valid); err != nil {
				t.Fatal(err)
			}
		}
	})
	if send := a.Poll(r.now); allocs != 0 || accepted != 0 || len(send) != 1 {
		t.Errorf("%v allocations, %d pieces of garbage accepted, %d replies", allocs, accepted, len(send))
	}
	r.finish()
}

// FuzzPacket checks that whatever the parser takes, it takes again unchanged
// once it has been written back.
func FuzzPacket(f *testing.F) {
	for players := 2; players <= maxPlayers; players++ {
		b := newRig(f, players, profile("lan"), 1).players[1]
		b.Drop(2)
		f.Add(uint8(players-2), b.say(1)[2:])
		b.noteOffer(1, offer{offerEvery, only(0), 7})
		f.Add(uint8(players-2), forge(b, 1, func(h *header) { h.trailer = true; block(h, 1, 20, 40) })[2:])
	}
	f.Fuzz(func(t *testing.T, players uint8, body []byte) {
		var first, again message[uint16]
		var offers offerLog
		log := inputLog[uint16]{players: 2 + int(players%(maxPlayers-1))}
		log.layout, _ = layoutOf[uint16]()
		if first.decode(seal(append([]byte{0, 0}, body...), 0), &log, 1, 100, 0) != nil {
			return
		}
		for slot, frames := range first.spans {
			for f := frames.first; f <= frames.last; f++ {
				log.inputs[slot][ring(f)] = first.inputs[slot][f-frames.first]
			}
		}
		for r := (reader{rest: first.offers}); len(r.rest) > 0; {
			slot, o := first.nextOffer(&r)
			*offers.place(slot, o.frame) = o
		}
		err := again.decode(seal(encode([]byte{0, 0}, &first.header, &log, &offers, 1), 0), &log, 1, 100, 0)
		if err != nil || again.header != first.header || again.inputs != first.inputs || len(again.offers) > len(first.offers) {
			t.Fatalf("%v: %+v became %+v", err, first.header, again.header)
		}
	})
}

// FuzzReceive gives a session in mid-match packets that carry a true seal, so
// that they reach the parser and all that lies behind it.
func FuzzReceive(f *testing.F) {
	start := func(t testing.TB, players uint8) *rig {
		r := newRig(t, 2+int(players%3), profile("ocean"), 1, func(c *toyConfig) { c.SparseSaving = players&4 != 0 })
		r.run(400 * ms)
		return r
	}
	for players := range uint8(6) {
		b := start(f, players).players[1]
		first := b.say(1)[2:]
		b.Drop(2)
		b.links[0].sinceReport = reportTicks
		f.Add(players, first, b.say(2)[2:])
	}
	f.Fuzz(func(t *testing.T, players uint8, one, two []byte) {
		r := start(t, players)
		a := r.players[0]
		held := a.line.log
		for _, body := range [][]byte{one, two} {
			_ = a.Receive(r.now, 1, seal(append([]byte{0, 0}, body...), 0))
			r.run(200 * ms)
		}
		for _, row := range a.rows {
			for slot := range r.players {
				if f := row.state.frame; f <= held.have[slot] && row.inputs[slot] != held.at(slot, f) {
					t.Fatalf("slot %d's input for frame %d was rewritten", slot, f)
				}
			}
		}
		if a.longest > MaxPacketBytes || a.Frame()-a.ConfirmedFrame() > defaultWindow || a.Pace() < 0.98 || a.Pace() > 1.02 {
			t.Fatalf("packets of %d bytes, frame %d of %d, pace %v", a.longest, a.ConfirmedFrame(), a.Frame(), a.Pace())
		}
	})
}

func FuzzSpectatorReceive(f *testing.F) {
	r := newRig(f, 2, profile("lan"), 1)
	r.endAt(40)
	r.run(second)
	one, _, _ := r.players[0].AppendFeed(nil, 0)
	two, _, _ := r.players[0].AppendFeed(nil, 40)
	f.Add(one[2:], two[2:])
	f.Fuzz(func(t *testing.T, one, two []byte) {
		s, _ := NewSpectator(&toyGame{}, &toy{}, SpectatorConfig[toy, uint16]{Players: 2})
		for _, body := range [][]byte{one, two, one} {
			before := s.ReceivedFrame()
			err := s.Receive(seal(append([]byte{0, 0}, body...), 0xffff))
			s.Tick()
			if got := s.ReceivedFrame() - before; got < 0 || got > maxBlock || err != nil && got != 0 || s.queued() < 0 {
				t.Fatalf("received %d frames with error %v, %d behind", got, err, s.queued())
			}
		}
	})
}

// The format is frozen for as long as ProtocolVersion is.
func TestPacketBytes(t *testing.T) {
	a, _ := pair(t, func(c *toyConfig) { c.Epoch = 0x0102 })
	want := []byte{
		0x5b, 0x2d, // seal
		hasReport | 1, 3, 0, // slot 0's inputs, up to frame 3
		6,                         // slot 1's are held to 3 frames before that
		0, 0, 0x80, 0x3e, 0, 0x80, // stamp, no echo, no lag
		3 << 2, 0, 0, 0, 0, // frame 0's chain
		2<<1 | 1, 0, 0, 1 << 1, 0xcd, 0xab, // two neutral frames, and one of 0xabcd
	}
	if got := a.say(0xabcd); !slices.Equal(got, want) {
		t.Errorf("got % x\nwant % x", got, want)
	}
	if got := ChainChecksum(ChainChecksum(0, 1), 2); got != 0x5c380ec3d2652af6 {
		t.Errorf("the chain is %#x", got)
	}
}

func TestACheckpointWithAnImpossibleSeatingIsRefused(t *testing.T) {
	for name, seating := range map[string][]byte{
		"sound":                     {1, 0, 0, 2, 0, 0},
		"a slot on another machine": {1, 0, 0, 1, 0, 0},
		"a slot that is not there":  {1, 0, 0, 6, 0, 0},
	} {
		_, err := NewSession(new(toyGame), new(toy), toyConfig{Players: 2, Start: Checkpoint{Seating: seating}})
		if (err == nil) != (name == "sound") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestARefereeRefusesSlotsThatAreNotThere(t *testing.T) {
	referee, err := NewReferee(new(sentGame), new(toy), RefereeConfig[toy, uint16]{Players: 2})
	if err != nil {
		t.Fatal(err)
	}
	for _, slot := range []int{-1, 2, maxPlayers} {
		if err := referee.Receive(0, slot, []byte{0, 0, 0}); err == nil || referee.PeerStats(slot) != (PeerStats{}) {
			t.Errorf("slot %d: got %v", slot, err)
		}
	}
}
