package rollback

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

var awful = lossylink.Link{Latency: 150 * ms, Jitter: 15 * ms, Loss: 10 * lossylink.Percent}

func TestClientsRunJustFarEnoughAhead(t *testing.T) {
	links := lossylink.Profiles()
	for _, p := range append(links[:], lossylink.Profile{Name: "awful", Link: awful}) {
		ticks, overruled, slack := 0, 0, 0.0
		for seed := range 5 {
			c := newCourt(t, 4, p.Link, seed, sentGame{})
			c.run(2 * second).each = func() { slack += c.referee.PeerStats(0).FramesAhead / (5 * 58 * 60) }
			c.run(60 * second).each = nil
			c.finish()
			for slot, l := range c.clients {
				ticks, overruled = ticks+l.Stats().Ticks, overruled+l.Stats().Overruled
				if l.Stats().StalledTicks > 0 || l.chunks > 0 {
					t.Errorf("%s, seed %d, slot %d: %+v, %d bytes of snapshots", p.Name, seed, slot, l.Stats(), l.chunks)
				}
			}
		}
		t.Logf("%s: slack %.2f frames, %d of %d inputs overruled", p.Name, slack, overruled, ticks)
		if slack < 0.5 || slack > 3 || overruled*2000 > ticks {
			t.Errorf("%s: slack %.2f frames, %d of %d inputs overruled", p.Name, slack, overruled, ticks)
		}
	}
}

func TestALateInputIsTheLastOneAndThenNeutral(t *testing.T) {
	c := newCourt(t, 2, profile("lan"), 1, sentGame{})
	l := c.clients[0]
	l.odds, l.input = 0, 5
	c.net.SetLink(0, c.hub(), cut(profile("lan"), second, 2*second))
	c.run(second + 50*ms)
	last := c.referee.seats[0].head
	l.input = 9 // never arrives in time
	c.run(1900 * ms)
	for f := last; f <= len(c.rows); f++ {
		if want := map[bool]uint16{true: 5}[f <= last+holdFrames]; c.rows[f-1].inputs[0] != want {
			t.Fatalf("%d frames after the last input it was %d, want %d", f-last, c.rows[f-1].inputs[0], want)
		}
	}
	// It still hears the referee, so it follows the match as it is overruled.
	if s := l.Stats(); s.Overruled < 45 || s.StalledTicks > 0 || len(c.rows)-l.confirmed > 2 {
		t.Errorf("%+v, with %d of %d frames", s, l.confirmed, len(c.rows))
	}
	if c.run(2100 * ms); c.rows[len(c.rows)-1].inputs[0] != 9 {
		t.Error("its inputs did not count again")
	}
	c.finish()
	c.smooth(1)
}

func TestAClientActsAtOnceAndItsInputKeepsItsFrame(t *testing.T) {
	c := newCourt(t, 2, profile("ocean"), 1, sentGame{})
	l, seen := c.clients[0], 0
	l.odds = 0
	l.game.onStep = func(s *toy, inputs []uint16, pass Pass) {
		if inputs[0] == 77 && pass == PassFirst && seen == 0 {
			seen = s.frame
		}
	}
	c.run(3 * second)
	want := l.Frame() + 1
	l.input = 77
	c.run(4 * second)
	if got := slices.IndexFunc(c.rows, func(r row) bool { return r.inputs[0] == 77 }) + 1; seen != want || got != want {
		t.Errorf("pressed for frame %d, shown on %d, settled on %d", want, seen, got)
	}
}

func TestOutagesOfAnyLengthHarmNobodyElse(t *testing.T) {
	for _, length := range []time.Duration{200 * ms, 700 * ms, second, 5 * second, 7200 * ms, 8 * second, 9 * second} {
		for seed := range 8 {
			c := newCourt(t, 4, profile("city"), seed, sentGame{})
			link := cut(awful, 3*second, 3*second+length)
			link.Outages[0].Hold = seed%2 == 1
			c.net.Connect(3, c.hub(), link)
			l := c.run(3*second + length + 1500*ms).clients[3]
			before := l.Stats()
			c.run(c.now + 3*second)
			if after := l.Stats(); after.StalledTicks > before.StalledTicks || after.Overruled > before.Overruled+2 {
				t.Errorf("%v, seed %d: not back within 1.5 s: %+v, then %+v", length, seed, before, after)
			}
			// Packets that were only held up still bring every input.
			if length <= 5*second && l.chunks > 0 || length >= 9*second && !link.Outages[0].Hold && len(l.snapshots) != 1 || l.Stats().Repairs > 0 {
				t.Errorf("%v, seed %d: snapshots %+v", length, seed, l.snapshots)
			}
			c.finish()
			c.smooth(0, 1, 2)
		}
	}
}

func TestTheLeadFollowsTheLink(t *testing.T) {
	c := newCourt(t, 2, profile("city"), 1, sentGame{})
	for i, oneWay := range []time.Duration{200 * ms, 10 * ms, 60 * ms, 340 * ms, 30 * ms} {
		c.run(time.Duration(8*i+2)*second).net.Connect(0, c.hub(), lossylink.Link{Latency: oneWay})
		before := c.run(c.now + 2*second).clients[0].Stats().Overruled
		if c.run(c.now + 5*second); c.clients[0].Stats().Overruled > before || c.referee.PeerStats(0).FramesAhead > 3 {
			t.Errorf("at %v each way: %+v, %+v", oneWay, c.clients[0].Stats(), c.referee.PeerStats(0))
		}
	}
	c.finish()
}

func TestAWrongStateIsRepairedWithinASecond(t *testing.T) {
	for _, game := range []sentGame{{ballast: 5000}, {churn: 8000}} {
		for seed := range 10 {
			c := newCourt(t, 3, profile("city"), seed, game)
			c.net.Connect(0, c.hub(), awful)
			l := c.clients[0]
			for round := 1; round <= 2; round++ {
				l.game.slipAt = 200 * round
				for len(c.rows) < l.game.slipAt {
					c.run(c.now + frame + 1)
				}
				if c.run(c.now + second); len(l.snapshots) != round {
					t.Fatalf("seed %d: %d snapshots a second after slip %d", seed, len(l.snapshots), round)
				}
				if s := l.snapshots[round-1]; !s.Repair || s.AgreedFrame >= l.game.slipAt || s.Ours == nil || s.Ours.frame != s.Frame || s.Ours.mix == s.State.mix {
					t.Errorf("seed %d: %+v", seed, s)
				}
			}
			if size := len(c.referee.seats[0].snapshots.answer); size > 50+game.churn {
				t.Errorf("a delta of %d bytes", size)
			}
			if s := l.Stats(); s.Repairs != 2 || s.StalledTicks > 0 {
				t.Errorf("seed %d: %+v", seed, s)
			}
			c.finish()
			c.smooth(1, 2)
		}
	}
}

func TestRepairsAtTheEdges(t *testing.T) {
	for name, spoil := range map[string]func(*court, *litigant){
		"the last frame": func(c *court, l *litigant) { l.game.slipAt = len(c.rows) + 30 },
		"the base":       func(c *court, l *litigant) { l.audit.base[20]++; l.game.slipAt = len(c.rows) + 20 },
		"every frame":    func(_ *court, l *litigant) { l.game.onStep = func(s *toy, _ []uint16, _ Pass) { s.mix++ } },
	} {
		c := newCourt(t, 2, profile("continent"), 1, sentGame{ballast: 3000}).run(second)
		spoil(c, c.clients[0])
		if c.finish(); c.clients[0].Stats().Repairs == 0 {
			t.Errorf("%s: no repair", name)
		}
		c.smooth(1)
	}
}

func TestAPlayerReturns(t *testing.T) {
	for _, at := range []time.Duration{2 * second, 20 * second} {
		c := newCourt(t, 3, profile("continent"), 1, sentGame{ballast: 2000, churn: 2000})
		c.run(at).clients[1].off = true
		if c.run(at + 3*second); c.referee.PeerStats(1).TimeoutIn.Round(second) != 12*second {
			t.Errorf("%+v", c.referee.PeerStats(1))
		}
		if err := c.referee.Readmit(1, 9); err != nil {
			t.Fatal(err)
		}
		if !c.referee.Ready() {
			t.Error("a server that ticks only when ready would stop the match for the one who returns")
		}
		l := c.seat(1, 9, 2)
		l.odds, l.input = 0, 42
		if c.run(c.now + second); c.rows[len(c.rows)-1].inputs[1] != 42 || len(c.rows)-l.confirmed > 6 {
			t.Errorf("a second after returning it has %d of %d frames", l.confirmed, len(c.rows))
		}
		if late := at > 10*second; (len(l.snapshots) == 1) != late || late && l.snapshots[0].Ours != nil || l.Stats().Repairs > 0 {
			t.Errorf("snapshots: %+v", l.snapshots)
		}
		c.finish()
		c.smooth(0, 2)
	}
}

func TestADroppedPlayerIsToldAndCannotReturn(t *testing.T) {
	c := newCourt(t, 3, profile("city"), 1, sentGame{}).run(second)
	c.referee.Drop(2)
	left := c.referee.PeerStats(2).DroppedAt
	if c.run(c.now + 200*ms); c.clients[2].Status() != StatusDropped {
		t.Errorf("a trip later it is still %v", c.clients[2].Status())
	}
	c.finish()
	if c.rows[left-2].inputs[2] == gone || c.rows[left-1].inputs[2] != gone || c.clients[2].Status() != StatusDropped || c.referee.Readmit(2, 1) == nil {
		t.Errorf("left at %d, and is %v", left, c.clients[2].Status())
	}
}

func TestTheRefereePlaysItsOwnBots(t *testing.T) {
	c := newCourt(t, 2, profile("city"), 1, sentGame{})
	config := RefereeConfig[toy, uint16]{Players: 2, OnConfirm: c.referee.line.onConfirm}
	config.Bots = []func(*toy) uint16{1: func(s *toy) uint16 { return uint16(s.frame) }}
	c.referee, _ = NewReferee(&c.game, &toy{}, config)
	c.referee.EndAt(90)
	c.run(2 * second) // A client tries to play that slot too.
	if c.referee.Status() != StatusDone || c.rows[80].inputs[1] != 80 || c.clients[0].confirmed != 90 || c.clients[1].packets > 0 || c.referee.PeerStats(1) != (PeerStats{}) {
		t.Errorf("%v after %d frames, with %d packets for the bot", c.referee.Status(), len(c.rows), c.clients[1].packets)
	}
}

func TestSpectatorsJoinARefereedMatchAtAnyTime(t *testing.T) {
	c := newCourt(t, 2, profile("city"), 1, sentGame{})
	var watchers []*Spectator[toy, uint16]
	c.each = func() {
		if len(c.rows)%100 == 1 {
			start, state := c.referee.Checkpoint()
			s, _ := NewSpectator(&toyGame{}, state, SpectatorConfig[toy, uint16]{Players: 2, Start: start})
			watchers = append(watchers, s)
		}
		for _, s := range watchers {
			if data, _, err := c.referee.AppendFeed(nil, s.ReceivedFrame()); err != nil || data != nil && s.Receive(data) != nil {
				t.Fatal(err)
			}
			s.Tick()
		}
	}
	c.run(15 * second).finish()
	for i, s := range watchers {
		if s.Status() != StatusDone || *s.State() != c.rows[len(c.rows)-1].state {
			t.Errorf("spectator %d of %d is %v at frame %d", i, len(watchers), s.Status(), s.Frame())
		}
	}
}

func TestAFastOrSlowClockGainsNothing(t *testing.T) {
	for _, hz := range []time.Duration{50, 59, 61, 70, 240} {
		c := newCourt(t, 3, profile("city"), 1, sentGame{})
		c.clients[0].hz = hz
		c.run(20 * second)
		if frames, l := len(c.rows), c.clients[0]; frames > 20*60 || l.Frame() > frames+maxWindow || l.Frame() < frames-2 {
			t.Errorf("at %d Hz: frame %d, where the referee is at %d", hz, l.Frame(), frames)
		}
		c.finish()
		if c.smooth(1, 2); hz == 59 || hz == 61 {
			c.smooth(0)
		}
	}
}

// forgeUpload makes an upload whose inputs, all the same, end at head.
func forgeUpload(have, head, count int, input uint16, a *ask) []byte {
	b := binary.AppendVarint(binary.AppendUvarint([]byte{0, 0, withInputs}, uint64(have)), int64(head-have))
	if a != nil {
		b[2] |= withAsk
		b = append(append(b, a.serial), make([]byte, 5)...)
	}
	return seal(binary.LittleEndian.AppendUint16(binary.AppendUvarint(b, uint64(count)<<1), input), 0)
}

func TestALiarChangesNoFrameAndNoOtherSeat(t *testing.T) {
	c := newCourt(t, 2, profile("lan"), 1, sentGame{}).run(second)
	c.clients[0].off = true
	now, r := len(c.run(2*second).rows), c.referee
	for name, lie := range map[string][]byte{
		"frames that are not settled": forgeUpload(now+1, now+2, 2, 1, nil),
		"the far future":              forgeUpload(now, now+maxLead+1, maxLead+1, 1, nil),
		"a gap":                       forgeUpload(now, now+5, 2, 1, nil),
		"before the match":            forgeUpload(0, 3, 9, 1, nil),
	} {
		if err := r.Receive(c.now, 0, lie); !errors.Is(err, ErrInvalidPacket) {
			t.Errorf("%s: %v", name, err)
		}
	}
	past := slices.Clone(c.rows)
	// The past is rewritten, then a future input, and the first has a forbidden bit.
	if err := errors.Join(r.Receive(c.now, 0, forgeUpload(now, now+5, 50, gone|3, nil)), r.Receive(c.now, 0, forgeUpload(now, now+6, 6, 4, nil))); err != nil {
		t.Fatal(err)
	}
	c.run(3 * second)
	if got := [2]uint16{c.rows[now+4].inputs[0], c.rows[now+5].inputs[0]}; got != [2]uint16{3, 4} || !slices.Equal(past, c.rows[:now]) {
		t.Errorf("its inputs were settled as %v", got)
	}
	r.Drop(0)
	c.finish()
	c.smooth(1)
}

func TestAFlooderIsSentLittleAndHarmsNobody(t *testing.T) {
	c := newCourt(t, 2, profile("city"), 1, sentGame{churn: 20_000}).run(7 * second)
	c.clients[0].off = true
	_ = c.referee.Readmit(0, 0)
	serial, read, snapshots, before := uint8(0), 0, map[int]bool{}, c.clients[0].packets
	c.each = func() {
		// It claims to be far behind, and asks for snapshot after snapshot.
		serial++
		for range 1000 {
			if c.referee.Receive(c.now, 0, forgeUpload(len(c.rows)-300, len(c.rows)+1, 1, 1, &ask{serial: serial})) == nil {
				read++
			}
		}
		snapshots[c.referee.seats[0].snapshots.nextAt] = true
	}
	c.run(9 * second).each = nil
	if sent := c.clients[0].packets - before; read > 121*uploadQuota || len(snapshots) > 10 || len(snapshots) < 4 || sent > 3*120 {
		t.Errorf("in 120 ticks: %d packets read, %d sent, %d snapshots made", read, sent, len(snapshots))
	}
	c.referee.Drop(0)
	c.finish()
	c.smooth(1)
}

func TestRefereedChaos(t *testing.T) {
	var sent lossylink.Fingerprint
	for seed := range 60 {
		random := rand.New(rand.NewPCG(uint64(seed), 99))
		c := newCourt(t, 2+random.IntN(3), profile("lan"), seed, sentGame{churn: random.IntN(5000)})
		for epoch := range uint16(12) {
			slot := random.IntN(len(c.clients))
			link := lossylink.Link{
				Latency: time.Duration(random.IntN(300)) * ms, Jitter: time.Duration(random.IntN(80)) * ms,
				Loss: lossylink.Chance(random.IntN(30)) * lossylink.Percent, Duplicate: 5 * lossylink.Percent,
				Outages: []lossylink.Outage{{Start: c.now, End: c.now + time.Duration(random.IntN(3)*random.IntN(6000))*ms, Hold: random.IntN(2) == 0}},
			}
			switch l := c.clients[slot]; random.IntN(7) {
			case 0:
				c.net.SetLink(slot, c.hub(), link)
			case 1:
				c.net.SetLink(c.hub(), slot, link)
			case 2:
				c.net.Connect(slot, c.hub(), link)
			case 3:
				l.game.slipAt = l.Frame() + random.IntN(60)
			case 4:
				l.off = !l.off
			case 5:
				l.SetDelay(random.IntN(maxDelay + 1))
			case 6:
				_ = c.referee.Readmit(slot, epoch+1)
				c.seat(slot, epoch+1, seed)
			}
			c.run(c.now + time.Duration(random.IntN(4000))*ms)
		}
		for _, l := range c.clients {
			l.off = false
		}
		c.net.ConnectAll(profile("continent"))
		c.finish()
		sent ^= c.sent
	}
	if err := sent.Is(0x5d479ff1); err != nil {
		t.Error(err)
	}
}

func TestARefereedFrameAllocatesNothing(t *testing.T) {
	c := newCourt(t, 4, profile("continent"), 1, sentGame{}).run(20 * second)
	c.rows = slices.Grow(c.rows, 1000)
	if n := testing.AllocsPerRun(5, func() { c.run(c.now + second) }); n > 0 {
		t.Errorf("%v allocations a second", n)
	}
}

func FuzzDelta(f *testing.F) {
	f.Add([]byte("the quick brown fox"), []byte("the quack brown box jumps\x00\x00\x00\x00\x00!"))
	f.Add([]byte{1, 2, 3}, []byte{5, 0, 9, 1})
	f.Fuzz(func(t *testing.T, base, target []byte) {
		readDelta(&reader{rest: target}, base)
		r := reader{rest: appendDelta(nil, base, target)}
		if size, got := len(r.rest), readDelta(&r, base); len(target) <= maxState && (r.bad || !bytes.Equal(got, target) || size > len(target)+len(target)/64+10) {
			t.Errorf("%d bytes came back as % x", size, got)
		}
	})
}

// FuzzRefereedPackets gives both ends sealed bytes, in the middle of a repair.
func FuzzRefereedPackets(f *testing.F) {
	f.Add(forgeUpload(30, 45, 8, 1, &ask{serial: 1})[2:], uint8(0))
	f.Add([]byte{isChunk, 1, 3, 0, 50, 1, 2}, uint8(1))
	f.Add([]byte{0, 40, 0, 30, 21, 1, 2, 3, 4, 20, 1, 0, 20, 2, 0}, uint8(5))
	f.Fuzz(func(t *testing.T, body []byte, ticks uint8) {
		c := newCourt(t, 2, profile("continent"), 1, sentGame{})
		l := c.clients[0]
		l.game.slipAt, l.config.OnConfirm, l.config.OnResync = 20, nil, nil
		c.run(600*ms + time.Duration(ticks%16)*frame)
		packet := seal(append([]byte{0, 0}, body...), 0)
		_, _ = c.referee.Receive(c.now, 0, packet), l.Receive(c.now, packet)
		for l.off = true; c.now < 1500*ms; c.run(c.now + frame + 1) {
			for _, data, ok := c.net.Receive(c.now, 0); ok; _, data, ok = c.net.Receive(c.now, 0) {
				_ = l.Receive(c.now, data)
			}
			l.Tick(c.now, 1)
		}
		if s := c.clients[1].Stats(); s.StalledTicks > 0 || s.Repairs > 0 {
			t.Errorf("the other client: %+v", s)
		}
	})
}

func TestAClientThatOnlyPollsCountsTheSilence(t *testing.T) {
	c := newCourt(t, 2, profile("lan"), 1, sentGame{}).run(second)
	if c.clients[0].Poll(c.now + 5*second); c.clients[0].PeerStats().TimeoutIn.Round(second) != 10*second {
		t.Errorf("%+v", c.clients[0].PeerStats())
	}
}
