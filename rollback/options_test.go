package rollback

import (
	"errors"
	"testing"

	"github.com/backstep-game/backstep/internal/alloctest"
	"github.com/backstep-game/backstep/internal/netsim"
)

// finish checks that no input was lost or doubled.
func TestDelayChangesInAMatch(t *testing.T) {
	r := newRig(t, 2, profile("continent"), 1, window(maxWindow))
	a := r.players[0]
	a.odds = 1
	for _, want := range []int{5, 0, maxDelay, 1, 3, 0} {
		a.SetDelay(want)
		r.run(2 * second)
		if got := a.line.log.have[0] - a.Frame(); got != want || a.Stats().Delay != want {
			t.Errorf("the delay is %d, want %d", got, want)
		}
	}
	r.finish()
}

func TestSparseSavingCopiesOnlyToRollBack(t *testing.T) {
	r := newRig(t, 2, profile("continent"), 1, sparse)
	r.run(10 * second)
	p := r.players[0]
	if got, want := p.game.copies, 2+p.Stats().Rollbacks; got != want || want < 50 {
		t.Errorf("%d copies, want %d", got, want)
	}
	r.finish()
}

// Whatever the mode, the state shown is the confirmed one stepped on the best
// inputs known, and each frame has one First pass.
func TestTheShownStateIsAlwaysTheBestGuess(t *testing.T) {
	for mode := range 4 {
		ahead := mode / 2 * 3
		r := newRig(t, 3, profile("ocean"), mode, func(c *toyConfig) { c.SparseSaving, c.RunAhead = mode%2 == 1, ahead })
		firsts := 0
		r.players[0].game.onStep = func(s *toy, _ []uint16, pass Pass) {
			if pass == PassFirst {
				firsts++
			}
			if pass == PassFirst && s.frame != firsts || pass == PassRunAhead && s.frame <= firsts || pass != PassRunAhead && s.frame > firsts {
				t.Fatalf("frame %d had pass %d after %d first passes", s.frame, pass, firsts)
			}
		}
		r.each = func(_ int, p *player) {
			_, confirmed := p.Checkpoint()
			want := *confirmed
			var inputs [maxPlayers]uint16
			for f := want.frame + 1; f <= p.Frame()+ahead; f++ {
				new(toyGame).Step(&want, p.line.gather(&inputs, f), f, PassFirst)
			}
			if *p.State() != want {
				t.Fatalf("mode %d shows %+v, want %+v", mode, *p.State(), want)
			}
			if got := p.PreviousState().frame; mode != 1 && got != want.frame-1 {
				t.Fatalf("mode %d: frame %d comes before %d", mode, got, want.frame)
			}
		}
		r.run(10 * second)
		r.each = nil
		r.finish()
	}
}

func TestAGoodPredictorSavesRollbacks(t *testing.T) {
	rollbacks := func(predict func(int, uint16, int) uint16) int {
		r := newRig(t, 2, profile("ocean"), 1, func(c *toyConfig) { c.Predict = predict })
		r.each = func(_ int, p *player) { p.input = uint16(len(p.taken)) }
		r.run(10 * second)
		r.finish()
		return r.players[0].Stats().Rollbacks
	}
	counting := func(_ int, last uint16, ahead int) uint16 { return last + uint16(ahead) }
	if plain, good := rollbacks(nil), rollbacks(counting); plain < 300 || good > 3 {
		t.Errorf("%d rollbacks by default and %d with a predictor that knows the pattern", plain, good)
	}
}

// An authority can overrule a local input, so the timeline must allow it.
func TestTimelineRevisesAnySlot(t *testing.T) {
	var line timeline[toy, uint16]
	line.init(&toyGame{}, &toy{}, 1, Checkpoint{}, 8)
	var want toy
	for f, input := range []uint16{1, 9, 3, 4} {
		line.log.push(0, uint16(f+1))
		line.step(PassFirst)
		new(toyGame).Step(&want, []uint16{input}, f+1, PassFirst)
	}
	line.log.inputs[0][2] = 9
	line.revise(0, 2, 2)
	line.settle(2)
	if *line.present() != want || line.confirmed != 2 || line.resimulated != 3 {
		t.Errorf("got %+v after %d steps again, want %+v after 3", *line.present(), line.resimulated, want)
	}
}

func TestSyncTest(t *testing.T) {
	for depth := 1; depth <= maxWindow; depth++ {
		game, hidden := &toyGame{}, uint64(0)
		game.onStep = func(s *toy, _ []uint16, _ Pass) {
			if s.frame == 600 {
				hidden++ // state outside the snapshot
				s.mix += hidden
			}
		}
		test, err := NewSyncTest(game, &toy{}, SyncTestConfig{Players: 2, Depth: depth})
		for err == nil && test.Frame() < 700 {
			err = test.Tick([]uint16{uint16(test.Frame()), 1})
		}
		m, ok := errors.AsType[*SyncTestError[toy]](err)
		if !ok || m.Frame != 600 || m.RolledBackTo != 600-depth || m.Again.mix != m.First.mix+1 {
			t.Fatalf("depth %d: %v", depth, err)
		}
		if test.Tick([]uint16{1}) == nil {
			t.Fatal("took one input for two players")
		}
	}
}

func TestNothingAllocates(t *testing.T) {
	for mode := range 4 {
		players := 2 + mode%2*2
		sessions := make([]*Session[toy, uint16], players)
		for slot := range sessions {
			sessions[slot], _ = NewSession(&toyGame{}, &toy{}, toyConfig{
				Players: players, Local: slot, SparseSaving: mode > 1, RunAhead: mode, OnConfirm: func(Confirmed[toy, uint16]) {},
			})
		}
		spectator, _ := NewSpectator(&toyGame{}, &toy{}, SpectatorConfig[toy, uint16]{Players: players})
		test, _ := NewSyncTest(&toyGame{}, &toy{}, SyncTestConfig{Players: 1})
		net := netsim.New(players, 1)
		net.ConnectAll(netsim.Link{Latency: 60 * ms})
		if players > 2 {
			net.SetLink(0, 1, netsim.Link{Loss: netsim.Certain})
		}
		// The network's queues and buffers grow now, so that all else counts.
		piece, inputs := make([]byte, MaxPacketBytes), []uint16{1}
		for range 500 {
			for to := range players {
				net.Send(-second, to, to, piece)
			}
		}
		for to := range players {
			for ok := true; ok; {
				_, _, ok = net.Receive(0, to)
			}
		}
		now, failed := 0*ms, false
		// Count leaves out its first run, so that one does nothing.
		ticks := 0
		allocs := alloctest.Count(func() {
			for i := range ticks {
				now += frame
				for slot, s := range sessions {
					for from, data, ok := net.Receive(now, slot); ok; from, data, ok = net.Receive(now, slot) {
						failed = failed || s.Receive(now, from, data) != nil || s.Receive(now, from, data[1:]) == nil
					}
					send, _ := s.Tick(now, uint16(i/3))
					for _, p := range send {
						net.Send(now, slot, p.To, p.Data)
					}
					s.SetDelay(i / 50 % 3)
					s.EndAt(400)
					_, _ = s.Stats(), s.PeerStats(1)
					s.Checkpoint()
				}
				if piece, _, _ = sessions[0].AppendFeed(piece[:0], spectator.ReceivedFrame()); len(piece) > 0 {
					failed = failed || spectator.Receive(piece) != nil
				}
				spectator.Tick()
				failed = failed || test.Tick(inputs) != nil
			}
			ticks = 800
		})
		if s := sessions[0]; allocs != 0 || failed || s.Status() != StatusDone || s.Stats().Rollbacks == 0 || spectator.Status() != StatusDone {
			t.Errorf("mode %d: %v allocations; failed %v, %v, %+v", mode, allocs, failed, s.Status(), s.Stats())
		}
	}
}
