package rollback

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/lossylink"
)

func TestMatchOnEveryLink(t *testing.T) {
	for _, p := range lossylink.Profiles() {
		for _, players := range []int{2, 3, 4} {
			for _, p.Link.InOrder = range []bool{false, true} {
				t.Run(fmt.Sprint(p.Name, players, p.Link.InOrder), func(t *testing.T) {
					r := newRig(t, players, p.Link, players)
					r.run(30 * second)
					r.finish()
					for slot, player := range r.players {
						s := player.Stats()
						if s.StalledTicks*100 > s.Ticks || s.MaxRollback > defaultWindow {
							t.Errorf("slot %d: %+v", slot, s)
						}
						if far := p.Link.Latency > 2*frame; far && (s.Rollbacks == 0 || s.Resimulated < s.Rollbacks) {
							t.Errorf("slot %d should have rolled back: %+v", slot, s)
						}
					}
					if r.refused > 0 {
						t.Errorf("%d honest packets were refused", r.refused)
					}
				})
			}
		}
	}
}

func TestCorrectionOnTheTickThatStalls(t *testing.T) {
	a, _ := pair(t, delay(0))
	for range defaultWindow {
		a.say(0)
	}
	if _, taken := a.Tick(0, 1); taken || a.Frame() != defaultWindow || a.Stats().StalledTicks != 1 {
		t.Fatalf("at frame %d, taken %v; want a stall at the window's edge", a.Frame(), taken)
	}
	// With a third player who says nothing, the stall outlasts the correction.
	r := newRig(t, 3, lossylink.Link{}, 1, delay(0))
	a, b := r.players[0], r.players[1]
	for range defaultWindow {
		a.say(0)
	}
	a.hear(t, 1, b.say(7))
	if _, taken := a.Tick(0, 0); taken {
		t.Fatal("stepped past the window")
	}
	var want toy
	for f := 1; f <= defaultWindow; f++ {
		new(toyGame).Step(&want, []uint16{0, 7, 0}, f, PassFirst)
	}
	if *a.State() != want || a.Stats().MaxRollback != defaultWindow {
		t.Errorf("the stalled tick left %+v, want %+v", *a.State(), want)
	}
}

func TestDelayFramesAreNeutral(t *testing.T) {
	r := newRig(t, 2, profile("city"), 1, delay(3))
	r.players[0].input, r.players[1].input = 5, 6
	r.run(second)
	for f, want := range [][maxPlayers]uint16{{}, {}, {}, {5, 6}} {
		if got := r.players[0].rows[f].inputs; got != want {
			t.Errorf("frame %d has inputs %v, want %v", f+1, got, want)
		}
	}
}

func TestEveryWindowHoldsAndRecovers(t *testing.T) {
	for w := 1; w <= maxWindow; w++ {
		for _, mode := range []func(*toyConfig){delay(0), delay(maxDelay), sparse} {
			r := newRig(t, 2, cut(profile("continent"), second, 3*second), w, window(w), mode)
			furthest := 0
			r.each = func(_ int, p *player) { furthest = max(furthest, p.Frame()-p.ConfirmedFrame()) }
			r.run(4 * second)
			r.finish()
			if furthest != w {
				t.Errorf("predicted %d frames with a window of %d", furthest, w)
			}
		}
	}
}

func TestUnacknowledgedInputsOutgrowAPacket(t *testing.T) {
	type wide = Session[[1]uint64, uint64]
	var peers [4]*wide
	for slot := range peers {
		peers[slot], _ = NewSession(wideGame{}, &[1]uint64{}, SessionConfig[[1]uint64, uint64]{Players: 4, Local: slot, Window: maxWindow, Delay: maxDelay})
		peers[slot].EndAt(900)
	}
	net := lossylink.New(4, 1)
	net.ConnectAll(profile("city"))
	for from := 1; from < 4; from++ {
		// Slot 0 goes deaf, and later hears only slot 1, who must forward the rest.
		net.SetLink(from, 0, cut(profile("city"), second, time.Duration(from*from)*4*second))
	}
	cuts := 0
	for now := time.Duration(0); now < 30*second; now += frame {
		for slot, s := range peers {
			for from, data, ok := net.Receive(now, slot); ok; from, data, ok = net.Receive(now, slot) {
				if err := s.Receive(now, from, data); err != nil {
					t.Fatal(err)
				}
			}
			send, _ := s.Tick(now, ^uint64(now))
			for _, p := range send {
				if len(p.Data) > MaxPacketBytes {
					t.Fatalf("a packet of %d bytes", len(p.Data))
				}
				cuts += int(p.Data[2] & hasCuts)
				net.Send(now, slot, p.To, p.Data)
			}
		}
	}
	for slot, s := range peers {
		if s.Status() != StatusDone || *s.State() != *peers[0].State() {
			t.Errorf("slot %d is %v at frame %d", slot, s.Status(), s.Frame())
		}
	}
	if cuts == 0 {
		t.Error("the inputs never outgrew a packet")
	}
}

type wideGame struct{}

func (wideGame) Step(s *[1]uint64, inputs []uint64, _ int, _ Pass) {
	for _, input := range inputs {
		s[0] = ChainChecksum(s[0], input)
	}
}
func (wideGame) Copy(dst, src *[1]uint64)     { *dst = *src }
func (wideGame) Checksum(s *[1]uint64) uint64 { return s[0] }

func TestStaleBurstAfterABlackout(t *testing.T) {
	link := profile("wifi")
	link.Duplicate = 20 * lossylink.Percent
	link.Outages = []lossylink.Outage{{Start: second, End: 6 * second, Hold: true}}
	r := newRig(t, 2, link, 1)
	r.run(6*second + 150*ms)
	for slot, p := range r.players {
		if waited := p.Stats().Waiting; waited > 100*ms {
			t.Errorf("slot %d has waited %v", slot, waited)
		}
	}
	r.finish()
}

func TestPacketFromTheLastMatch(t *testing.T) {
	_, old := pair(t)
	stale := old.say(9)
	for epoch := 1; epoch < 1<<16; epoch++ {
		if _, err := unseal(stale, uint16(epoch)); err == nil {
			t.Fatalf("epoch %d took a packet of epoch 0", epoch)
		}
	}
	r := newRig(t, 2, profile("city"), 1, func(c *toyConfig) { c.Epoch = 1 })
	if err := r.players[0].Receive(0, 1, stale); err != ErrForeignPacket { //nolint:errorlint // never wrapped, which would allocate
		t.Errorf("got %v, want ErrForeignPacket", err)
	}
	r.finish()
}

func TestFrameNumbersPassSixteenBits(t *testing.T) {
	r := newRig(t, 2, profile("wifi"), 1)
	r.run(19 * time.Minute)
	r.finish()
	if f := r.players[0].Frame(); f < 1<<16 || r.refused > 0 {
		t.Errorf("frame %d, %d refused", f, r.refused)
	}
}

func TestStartFromACheckpoint(t *testing.T) {
	first := newRig(t, 3, profile("continent"), 1)
	first.run(second)
	first.players[2].off = true
	first.players[0].Drop(2)
	first.run(2 * second)
	start, state := first.players[0].Checkpoint()
	if start.Frame < 100 || start.DroppedAt[2] == 0 || start.Chain != first.players[0].rows[start.Frame-1].chain {
		t.Fatalf("checkpoint %+v", start)
	}

	r := newRig(t, 3, profile("continent"), 2)
	r.players[2].off = true
	for slot := range 2 {
		r.seat(toyConfig{Players: 3, Local: slot, DroppedInput: gone, Start: start}, state, 2)
	}
	r.run(second)
	r.finish()
	next := r.players[1].rows[0]
	if next.chain != ChainChecksum(start.Chain, new(toyGame).Checksum(&next.state)) || next.inputs[2] != gone {
		t.Errorf("the first frame after the checkpoint is %+v", next)
	}
}

func TestACheckpointOutlivesLaterDepartures(t *testing.T) {
	r := newRig(t, 4, profile("city"), 1)
	var taken []Checkpoint
	for slot := 3; slot > 0; slot-- {
		r.players[slot].off = true
		r.players[0].Drop(slot)
		r.run(second)
		checkpoint, _ := r.players[0].Checkpoint()
		taken = append(taken, checkpoint)
	}
	for i, checkpoint := range taken {
		for slot, at := range checkpoint.DroppedAt {
			if (at != 0) != (slot >= 3-i) || at != 0 && at != r.players[0].PeerStats(slot).DroppedAt {
				t.Errorf("checkpoint %d is now %+v", i, checkpoint)
			}
		}
	}
	if len(taken[2].DroppedAt) != 4 {
		t.Errorf("the last checkpoint is %+v", taken[2])
	}
}

func TestTimeOutCountsDownAndClears(t *testing.T) {
	r := newRig(t, 2, cut(profile("lan"), second, 20*second), 1)
	r.run(6 * second)
	a := r.players[0]
	if p := a.PeerStats(1); p.TimedOut || (p.SilentFor-5*second).Abs() > 2*frame || p.SilentFor+p.TimeoutIn != DefaultTimeout {
		t.Errorf("5 s into the silence: %+v", p)
	}
	r.run(11 * second)
	if p := a.PeerStats(1); !p.TimedOut || p.TimeoutIn != 0 || a.Status() != StatusPlaying {
		t.Errorf("16 s into the silence: %v, %+v", a.Status(), p)
	}
	r.run(4 * second)
	if p := a.PeerStats(1); p.TimedOut || p.SilentFor > frame {
		t.Errorf("after the silence: %+v", p)
	}
	r.finish()
}

func TestPollKeepsTheLinkAliveWithoutStepping(t *testing.T) {
	a, b := pair(t)
	for now := time.Duration(0); now <= 20*second; now += frame {
		for _, p := range b.Poll(now) {
			if err := a.Receive(now, 1, p.Data); err != nil {
				t.Fatal(err)
			}
		}
		a.Tick(now, 0)
	}
	if a.PeerStats(1).SilentFor != 0 || a.Stats().Waiting < 19*second || b.Frame() != 0 {
		t.Errorf("%+v, %+v, frame %d", a.PeerStats(1), a.Stats(), b.Frame())
	}
}

func TestBadConfigsNameTheirField(t *testing.T) {
	for want, c := range map[string]toyConfig{
		"players is 0":                  {},
		"players is 9":                  {Players: 9},
		"slot 1 is listed twice":        {Players: 3, Peers: [][]int{{0, 1}, {1, 2}}},
		"[1 0] must be in rising order": {Players: 2, Peers: [][]int{{1, 0}}},
		"from 0 to 1":                   {Players: 2, Peers: [][]int{{0, 2}}},
		"list of slots is empty":        {Players: 2, Peers: [][]int{{0}, {}}},
		"slot 0 is not in Peers":        {Players: 2, Peers: [][]int{{1}}},
		"2 delays for 1 local":          {Players: 2, Delays: []int{1, 2}},
		"delay is -1":                   {Players: 2, Peers: [][]int{{0, 1}}, Delays: []int{1, -1}},
		"Lockstep cannot":               {Players: 2, Lockstep: true, RunAhead: 1},
		"set only one":                  {Players: 2, Join: true, Resume: true},
		"Seating is not":                {Players: 2, Start: Checkpoint{Seating: []byte{3, 0, 0, 2, 0, 0}}},
		"who plays beside":              {Players: 2, Start: Checkpoint{Seating: []byte{3, 0, 0, 3, 0, 0}}},
		"local slot is 2":               {Players: 2, Local: 2},
		"local slot is -1":              {Players: 2, Local: -1},
		"delay is 17":                   {Players: 2, Delay: 17},
		"window is 33":                  {Players: 2, Window: 33},
		"run-ahead is -1":               {Players: 2, RunAhead: -1},
		"start frame is":                {Players: 2, Start: Checkpoint{Frame: -1}},
		"leaving at frame":              {Players: 2, Start: Checkpoint{Frame: 5, DroppedAt: []int{0, 9}}},
		"left the match":                {Players: 2, Start: Checkpoint{Frame: 5, DroppedAt: []int{3}}},
		"has 3 slots":                   {Players: 2, Start: Checkpoint{DroppedAt: make([]int, 3)}},
		"negative":                      {Players: 2, Timeout: -1},
	} {
		if _, err := NewSession(&toyGame{}, &toy{}, c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheStatedLimitsAreTheRealOnes(t *testing.T) {
	most := toyConfig{Players: MaxPlayers(), Window: MaxWindow(), Delay: MaxDelay()}
	if _, err := NewSession(&toyGame{}, &toy{}, most); err != nil {
		t.Error(err)
	}
	for _, past := range []toyConfig{{Players: MaxPlayers() + 1}, {Players: 2, Window: MaxWindow() + 1}, {Players: 2, Delay: MaxDelay() + 1}} {
		if _, err := NewSession(&toyGame{}, &toy{}, past); err == nil {
			t.Errorf("%+v was accepted", past)
		}
	}
}

func TestBadConfigsOfTheOtherTypesAreRefused(t *testing.T) {
	_, bots := NewReferee(&sentGame{}, &toy{}, RefereeConfig[toy, uint16]{Players: 2, Bots: make([]func(*toy) uint16, 3)})
	_, size := NewReferee(&sentGame{ballast: maxState}, &toy{}, RefereeConfig[toy, uint16]{Players: 2})
	_, local := NewClient(&sentGame{}, &toy{}, ClientConfig[toy, uint16]{Players: 2, Local: 2})
	_, buffer := NewSpectator(&toyGame{}, &toy{}, SpectatorConfig[toy, uint16]{Players: 2, Buffer: 121})
	_, depth := NewSyncTest(&toyGame{}, &toy{}, SyncTestConfig{Players: 1, Depth: 33})
	for want, err := range map[string]error{"Bots has 3": bots, "size is 2097168": size, "slot is 2": local, "buffer is 121": buffer, "depth is 33": depth} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPickDelay(t *testing.T) {
	for _, c := range []struct {
		rtt, jitter time.Duration
		want        int
	}{{0, 0, 0}, {2 * ms, 0, 0}, {30 * ms, 2 * ms, 1}, {50 * ms, 0, 1}, {50 * ms, 20 * ms, 2}, {80 * ms, 5 * ms, 2}, {180 * ms, 10 * ms, 3}, {time.Hour, 0, 3}, {-second, 0, 0}} {
		if got := PickDelay(c.rtt, c.jitter); got != c.want {
			t.Errorf("PickDelay(%v, %v) = %d, want %d", c.rtt, c.jitter, got, c.want)
		}
	}
}

func TestASlotThatIsNotThereHasNoStatsAndCannotReturn(t *testing.T) {
	a, _ := pair(t)
	a.Poll(0)
	a.Poll(second)
	for _, slot := range []int{-1, 2, maxPlayers} {
		if a.PeerStats(slot) != (PeerStats{}) || a.Readmit(slot, 1) == nil {
			t.Errorf("slot %d has %+v", slot, a.PeerStats(slot))
		}
	}
}

func TestWithNoEarlierStateThePreviousIsThePresent(t *testing.T) {
	a, _ := pair(t)
	b, _ := pair(t, sparse)
	b.say(1)
	b.say(2)
	if a.PreviousState() != a.State() || b.PreviousState() != b.State() {
		t.Error("it is another")
	}
}

func TestAPeerWhoseSeatIsGivenAwayIsDropped(t *testing.T) {
	a, _ := pair(t)
	if a.seat(offer{frame: offerEvery, slots: only(0), epoch: 7}); a.Status() != StatusDropped {
		t.Errorf("it is %v", a.Status())
	}
}
