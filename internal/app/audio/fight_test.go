package audio

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/app/audio/synth"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/cue"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/rollback"
)

func TestALateSoundStartsPartway(t *testing.T) {
	late := func(e sim.Event, frames int) (float64, heard) {
		m := loaded()
		step(m, 1, e)
		for frame := range frames {
			step(m, frame+2)
		}
		m.Follow(0)
		at := m.voices.all[0].at
		return at, listen(m, synth.Rate)
	}
	if at, _ := late(sim.Event{Kind: sim.EventBackstep}, 3); at != 3*frameSamples {
		t.Errorf("a Backstep starts at sample %v", at)
	}
	_, onTime := late(sim.Event{Kind: sim.EventHit}, 0)
	if at, h := late(sim.Event{Kind: sim.EventHit}, 8); at == 0 || h.left < 0.4*onTime.left {
		t.Errorf("a jab starts at sample %v, with energy %.0f of %.0f", at, h.left, onTime.left)
	}
}

func TestASoundThatIsTakenBackFades(t *testing.T) {
	for name, takeBack := range map[string]func(*Mixer){
		"rollback": func(m *Mixer) {
			for frame := 1; frame <= 1+cue.Grace; frame++ {
				step(m, frame)
			}
			m.Follow(0)
		},
		"hush": (*Mixer).Hush,
	} {
		m := loaded()
		step(m, 1, sim.Event{Kind: sim.EventSuper})
		m.Follow(0)
		listen(m, frameSamples)
		takeBack(m)
		early, late, after := listen(m, fadeSamples/2), listen(m, fadeSamples/2+2), listen(m, synth.Rate)
		if late.left == 0 || late.left > early.left/3 || after.peak != 0 {
			t.Errorf("%s: %+v, %+v, %+v", name, early, late, after)
		}
	}
}

func TestTheFanfareOutlastsTheMatch(t *testing.T) {
	m := loaded()
	m.Step(&sim.State{Match: sim.Match{Frame: 1, Players: 2, Phase: sim.Over, Winners: 1}}, nil)
	m.Follow(1)
	m.Hush()
	if listen(m, synth.Rate/2); listen(m, synth.Rate/2).peak < 0.1 {
		t.Error("it was cut short")
	}
}

func TestABeamIsOneSound(t *testing.T) {
	m := loaded()
	for frame := 1; frame <= 12; frame++ {
		step(m, frame, sim.Event{Kind: sim.EventBeam, Instance: uint16(frame / 7)})
		m.Follow(frame)
	}
	if m.voices.count != 2 {
		t.Errorf("%d sounds for two beams", m.voices.count)
	}
}

// name is what stays the same about an event when a rollback moves it.
type name struct {
	kind               sim.EventKind
	slot, target, part uint8
	instance           uint16
	shot               bool
}

func nameOf(e sim.Event) name { return name{e.Kind, e.Slot, e.Target, e.Part, e.Instance, e.Shot} }

// A playing is what became of the voices that one cue started.
type playing struct {
	cue.Cue
	faded     bool
	lastAloud int // the newest frame confirmed while it played on unfaded
}

// A listener is one peer of an online match, with its sound.
type listener struct {
	rules    *sim.Rules
	scratch  sim.Scratch
	mixer    *Mixer
	session  *rollback.Session[sim.State, sim.Input]
	bot      *bot.Bot
	next     time.Duration
	playings map[uint32]*playing
	calls    map[synth.Effect]int

	// The truth comes from a second simulation, of the confirmed inputs alone.
	truth    sim.State
	happened map[name]int
}

func (l *listener) Step(s *sim.State, inputs []sim.Input, _ int, _ rollback.Pass) {
	sim.Step(l.rules, s, inputs, &l.scratch)
	l.mixer.Step(s, l.scratch.Events())
}
func (l *listener) Copy(dst, src *sim.State)     { src.CopyTo(dst) }
func (l *listener) Checksum(s *sim.State) uint64 { return s.Checksum() }

func (l *listener) confirm(c rollback.Confirmed[sim.State, sim.Input]) {
	var scratch sim.Scratch
	sim.Step(l.rules, &l.truth, c.Inputs, &scratch)
	for _, e := range scratch.Events() {
		l.happened[nameOf(e)]++
	}
	if l.truth.Phase == sim.Over {
		l.session.EndAt(c.Frame)
	}
}

// hear plays a frame's worth of sound, and notes what each voice is doing.
func (l *listener) hear() {
	m, confirmed := l.mixer, l.session.ConfirmedFrame()
	peek := m.fight.tracker // A copy says which event each new voice stands for.
	start, stop := peek.Poll(confirmed)
	m.Follow(confirmed)
	for _, v := range m.voices.playing() {
		for _, c := range start {
			if c.ID == v.cue {
				l.playings[c.ID] = &playing{Cue: c}
				for _, e := range []synth.Effect{synth.Round, synth.FinalRound, synth.Fight, synth.Win} {
					if &v.clip[0] == &m.effects[e].clip[0] {
						l.calls[e]++
					}
				}
			}
		}
		if v.slope >= 0 {
			l.playings[v.cue].lastAloud = confirmed
		}
	}
	for _, c := range stop {
		if p := l.playings[c.ID]; p != nil {
			p.faded, p.Frame = true, c.Frame
		}
	}
	if m.voices.count > 0 {
		var out [frameSamples][2]float32
		m.voices.mix(out[:], nil)
	}
}

func playOnline(t *testing.T, rules *sim.Rules, setup sim.Setup, link lossylink.Link, match int) []*listener {
	peers := make([]*listener, len(setup.Players))
	start, err := sim.NewState(rules, setup)
	if err != nil {
		t.Fatal(err)
	}
	network := lossylink.New(len(peers), uint64(match))
	network.ConnectAll(link)
	for slot := range peers {
		l := &listener{
			rules: rules, mixer: loaded(), bot: bot.New(rules, slot, uint64(2*match+slot), bot.Hard), truth: *start,
			playings: map[uint32]*playing{}, calls: map[synth.Effect]int{}, happened: map[name]int{},
		}
		// No input delay, for as many rollbacks as the link can cause.
		l.session, err = rollback.NewSession(l, start, rollback.SessionConfig[sim.State, sim.Input]{Players: len(peers), Local: slot, OnConfirm: l.confirm})
		if err != nil {
			t.Fatal(err)
		}
		peers[slot] = l
	}
	for slices.ContainsFunc(peers, func(l *listener) bool { return l.session.Status() != rollback.StatusDone }) {
		l := slices.MinFunc(peers, func(a, b *listener) int { return cmp.Compare(a.next, b.next) })
		slot := slices.Index(peers, l)
		if l.next > 10*time.Minute {
			t.Fatal("the match does not end")
		}
		for from, data, ok := network.Receive(l.next, slot); ok; from, data, ok = network.Receive(l.next, slot) {
			if err := l.session.Receive(l.next, from, data); err != nil {
				t.Fatal(err)
			}
		}
		send, _ := l.session.Tick(l.next, l.bot.Input(l.session.State()))
		for _, p := range send {
			network.Send(l.next, slot, p.To, p.Data)
		}
		l.hear()
		l.next += l.session.Interval()
	}
	return peers
}

func TestSoundUnderRollback(t *testing.T) {
	rules := content.Builtin()
	fighter := func(n int) uint8 { return uint8(n % len(rules.Characters)) }
	t.Run("duel", func(t *testing.T) {
		checkSoundOnEveryLink(t, rules, func(match int) sim.Setup { return sim.Duel(fighter(match), fighter(match+1)) })
	})
	t.Run("arena", func(t *testing.T) {
		stages := rules.StagesFor(sim.ModeArena)
		checkSoundOnEveryLink(t, rules, func(match int) sim.Setup {
			setup := sim.ModeArena.Setup(stages[match%len(stages)])
			for slot := range 3 {
				setup.Players = append(setup.Players, sim.Player{Character: fighter(match + slot)})
			}
			setup.RoundSeconds = 40
			return setup
		})
	})
}

// swarms reports whether a kind of event may go unheard because it follows another closely.
func swarms(kind sim.EventKind) bool {
	effect, ok := arenaEffect(&sim.Event{Kind: kind})
	return ok && spacing[effect] > 0
}

func checkSoundOnEveryLink(t *testing.T, rules *sim.Rules, setup func(match int) sim.Setup) {
	var hits, late, cancelled int
	for match, profile := range lossylink.Profiles() {
		for _, l := range playOnline(t, rules, setup(match), profile.Link, match) {
			stood := map[name]int{}
			for _, p := range l.playings {
				n := nameOf(p.Event)
				if p.Late > 0 {
					late++
				}
				if !p.faded {
					stood[n]++
					continue
				}
				cancelled++
				if p.lastAloud >= p.Frame+cue.Grace {
					t.Errorf("%s: the %v of frame %d lingered until frame %d was confirmed", profile.Name, p.Kind, p.Frame, p.lastAloud)
				}
				for _, again := range l.playings {
					// A second rollback may bring it back once its grace is over. It then skips what was heard.
					resumed := again.Late >= cue.Grace
					if again.ID > p.ID && !resumed && nameOf(again.Event) == n && max(again.Frame-p.Frame, p.Frame-again.Frame) < cue.Grace {
						t.Errorf("%s: the %v of frame %d was played again for frame %d", profile.Name, p.Kind, p.Frame, again.Frame)
					}
				}
			}
			for n, times := range stood {
				if n.kind < sim.EventKindCount && (times > l.happened[n] || n.kind == sim.EventBeam && times > 1) {
					t.Errorf("%s: %+v happened %d times and played out %d", profile.Name, n, l.happened[n], times)
				}
			}
			for n, times := range l.happened {
				if n.kind == sim.EventHit {
					hits += times
				}
				if n.kind != sim.EventRoundEnd && n.kind != sim.EventBeam && !swarms(n.kind) && stood[n] != times || n.kind == sim.EventBeam && stood[n] == 0 {
					t.Errorf("%s: %+v happened %d times and was heard %d", profile.Name, n, times, stood[n])
				}
			}
			rounds := int(l.truth.Round)
			if c := l.calls; c[synth.Round] != min(rounds, 2) || c[synth.FinalRound] != max(rounds-2, 0) || c[synth.Fight] != rounds || (c[synth.Win] == 1) != (l.truth.Winners != 0) {
				t.Errorf("%s: the calls of %d rounds were %v", profile.Name, rounds, c)
			}
		}
	}
	t.Logf("%d hits, %d sounds started late, %d taken back", hits, late, cancelled)
	if hits < 100 || late < 50 || cancelled < 5 {
		t.Error("the matches were too quiet to show anything")
	}
}

func TestASwarmIsQuieterThanAPunch(t *testing.T) {
	m := loaded()
	var swarm []sim.Event
	var loudest float64
	for frame := 1; frame <= 60; frame++ {
		swarm = swarm[:0]
		for i := range 60 {
			swarm = append(swarm, sim.Event{Kind: sim.EventGraze + sim.EventKind(i%2), Item: sim.Scatter, Instance: uint16(frame*60 + i)})
		}
		step(m, frame, swarm...)
		m.Follow(frame)
		if m.voices.count > 8 {
			t.Fatalf("%d voices on frame %d", m.voices.count, frame)
		}
		loudest = max(loudest, float64(listen(m, frameSamples).peak))
	}
	m = loaded()
	step(m, 1, sim.Event{Kind: sim.EventHit})
	m.Follow(1)
	if punch := float64(listen(m, synth.Rate/2).peak); loudest < 0.05 || loudest >= punch {
		t.Errorf("a swarm peaks at %.2f, and a jab at %.2f", loudest, punch)
	}
}
