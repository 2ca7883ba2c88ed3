package rollback_test

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/testkit/lossylink"
	"github.com/backstep-game/backstep/rollback"
)

// arena is the real game.
type arena struct {
	rules   *sim.Rules
	scratch sim.Scratch
	after   func(*sim.State, []sim.Event)
}

func (a *arena) Step(s *sim.State, inputs []sim.Input, _ int, _ rollback.Pass) {
	if sim.Step(a.rules, s, inputs, &a.scratch); a.after != nil {
		a.after(s, a.scratch.Events())
	}
}
func (*arena) Copy(dst, src *sim.State)     { src.CopyTo(dst) }
func (*arena) Checksum(s *sim.State) uint64 { return s.Checksum() }
func (*arena) Encode(dst []byte, s *sim.State) []byte {
	dst, _ = s.AppendBinary(dst)
	return dst
}
func (a *arena) Decode(s *sim.State, data []byte) error {
	return cmp.Or(s.UnmarshalBinary(data), s.Validate(a.rules))
}

type brawler struct {
	*rollback.Client[sim.State, sim.Input]
	game   arena
	input  func(*sim.State) sim.Input
	next   time.Duration
	fields []string // that a repair named
}

// brawl is a refereed arena match in virtual time. The referee is the last node.
type brawl struct {
	*rollback.Referee[sim.State, sim.Input]
	game    arena
	net     *lossylink.Network
	players []*brawler
	next    time.Duration

	up, down int // bytes, of all the clients
}

func newBrawl(t testing.TB, links []lossylink.Link, seed uint64, stage func(*sim.State)) *brawl {
	rules, players := content.Builtin(), len(links)
	setup := sim.ModeArena.Setup(rules.StagesFor(sim.ModeArena)[0], []sim.Player{{}, {Character: 1}, {Character: 2}, {Character: 3}}[:players]...)
	first, err := sim.NewState(rules, setup)
	if err != nil {
		t.Fatal(err)
	}
	if stage != nil {
		stage(first)
	}
	b := &brawl{game: arena{rules: rules}, net: lossylink.New(players+1, seed)}
	if b.Referee, err = rollback.NewReferee(&b.game, first, rollback.RefereeConfig[sim.State, sim.Input]{Players: players}); err != nil {
		t.Fatal(err)
	}
	for slot, link := range links {
		b.net.Connect(slot, players, link)
		p := &brawler{game: arena{rules: rules}, input: bot.New(rules, slot, seed, bot.Normal).Input, next: time.Duration(slot+1) * 3 * time.Millisecond}
		p.Client, err = rollback.NewClient(&p.game, first, rollback.ClientConfig[sim.State, sim.Input]{
			Players: players, Local: slot,
			OnResync: func(s rollback.Resync[sim.State]) {
				for _, d := range sim.Diff(s.Ours, s.State) {
					p.fields = append(p.fields, d.Field)
				}
			},
		})
		if err != nil {
			t.Fatal(err)
		}
		b.players = append(b.players, p)
	}
	return b
}

func (b *brawl) frame() int {
	at, _ := b.Checkpoint()
	return at.Frame
}

// tick runs one of the referee's frames, and the clients' ticks before it.
func (b *brawl) tick() {
	hub := len(b.players)
	b.next += rollback.DefaultFrameTime
	for slot, p := range b.players {
		for ; p.next < b.next; p.next += p.Interval() {
			for _, data, ok := b.net.Receive(p.next, slot); ok; _, data, ok = b.net.Receive(p.next, slot) {
				_ = p.Receive(p.next, data)
			}
			send, _ := p.Tick(p.next, p.input(p.State()))
			for _, packet := range send {
				b.net.Send(p.next, slot, hub, packet.Data)
				b.up += len(packet.Data)
			}
		}
	}
	for from, data, ok := b.net.Receive(b.next, hub); ok; from, data, ok = b.net.Receive(b.next, hub) {
		_ = b.Receive(b.next, from, data)
	}
	tick := b.Tick
	if !b.Ready() {
		tick = b.Poll
	}
	for _, packet := range tick(b.next) {
		b.net.Send(b.next, hub, packet.To, packet.Data)
		b.down += len(packet.Data)
	}
}

func (b *brawl) playTo(t *testing.T, frames int) {
	t.Helper()
	b.EndAt(frames)
	for range frames + 300 {
		b.tick()
	}
	_, want := b.Checkpoint()
	for slot, p := range b.players {
		if p.Status() != rollback.StatusDone || p.State().Checksum() != want.Checksum() || int(want.Frame) != frames {
			t.Errorf("slot %d is %v, and differs from the referee in %v", slot, p.Status(), sim.Diff(p.State(), want))
		}
	}
}

func named(name string) lossylink.Link {
	link, _ := lossylink.Named(name)
	return link
}

var dreadful = lossylink.Link{Latency: 150 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 10 * lossylink.Percent}

func TestOneDreadfulLinkStallsNobodyElseInAnArena(t *testing.T) {
	out := dreadful
	out.Outages = []lossylink.Outage{{Start: 8 * time.Second, End: 13 * time.Second}}
	for seed := range uint64(3) {
		b := newBrawl(t, []lossylink.Link{named("city"), named("continent"), named("wifi"), out}, seed, nil)
		hits := 0
		b.game.after = func(_ *sim.State, events []sim.Event) {
			if slices.ContainsFunc(events, func(e sim.Event) bool { return e.Kind == sim.EventHit }) {
				hits++
			}
		}
		b.playTo(t, 25*sim.FrameRate)
		for slot, p := range b.players {
			s := p.Stats()
			t.Logf("seed %d, slot %d: %+v", seed, slot, s)
			// The fourth plays again within a second of the outage's end.
			if slot < 3 && s.StalledTicks > 0 || slot == 3 && (s.StalledTicks < 240 || s.StalledTicks > 360) || s.Rollbacks == 0 || s.Repairs > 0 || hits < 5 {
				t.Errorf("seed %d, slot %d, in a fight of %d hits: %+v", seed, slot, hits, s)
			}
		}
	}
}

// BenchmarkRefereedBytes is the payload of four bots in an arena, on the continent link.
func BenchmarkRefereedBytes(b *testing.B) {
	const seconds, players = 30, 4
	var match *brawl
	for b.Loop() {
		match = newBrawl(b, slices.Repeat([]lossylink.Link{named("continent")}, players), 1, nil)
		for range seconds * sim.FrameRate {
			match.tick()
		}
	}
	b.ReportMetric(float64(match.down)/seconds/players, "B/s-to-client")
	b.ReportMetric(float64(match.up)/seconds/players, "B/s-from-client")
}

func TestARepairNamesTheField(t *testing.T) {
	b := newBrawl(t, []lossylink.Link{dreadful, named("city"), named("city")}, 1, nil)
	const slip = 400
	wrong := b.players[0]
	wrong.game.after = func(s *sim.State, _ []sim.Event) {
		if s.Frame == slip {
			s.Arena.Gear[2].Falls++
		}
	}
	for b.frame() < slip+sim.FrameRate {
		b.tick()
	}
	if len(wrong.fields) != 1 || wrong.fields[0] != "fighter[2].falls" {
		t.Errorf("a second later the repair had named %q", wrong.fields)
	}
	b.playTo(t, slip+120)
}

// The target jumps just after the shot, so a referee that fired when the packet
// was a trip older than its frame would miss.
func TestARailgunShotIsJudgedOnTheFrameThatItWasFired(t *testing.T) {
	const fired, trip = 300, 6
	outcome := func(fire int) (shown, judged int, hit bool) {
		link := lossylink.Link{Latency: 100 * time.Millisecond}
		b := newBrawl(t, []lossylink.Link{link, link}, 1, func(s *sim.State) {
			gear, shooter := &s.Arena.Gear[0], &s.Fighters[0]
			gear.Weapon, gear.WeaponState, gear.Ammo = sim.Railgun, sim.Ready, 1
			s.Fighters[1].Place(shooter.Pos.Add(fixed.Vec{X: fixed.Int(200 * int32(shooter.Facing))}))
		})
		between := func(first, last int, in sim.Input) func(*sim.State) sim.Input {
			return func(s *sim.State) sim.Input {
				if next := int(s.Frame) + 1; first <= next && next <= last {
					return in
				}
				return 0
			}
		}
		b.players[0].input, b.players[1].input = between(fired-20, fire-1, sim.Special), between(fired-6, fired+20, sim.Up)
		b.players[0].game.after = func(s *sim.State, events []sim.Event) {
			if shown == 0 && slices.ContainsFunc(events, func(e sim.Event) bool { return e.Kind == sim.EventRail }) {
				shown = int(s.Frame)
			}
		}
		b.game.after = func(s *sim.State, events []sim.Event) {
			for _, e := range events {
				if hit = hit || e.Kind == sim.EventHit; e.Kind == sim.EventRail {
					judged = int(s.Frame)
				}
			}
		}
		b.playTo(t, fired+60)
		return shown, judged, hit
	}
	if shown, judged, hit := outcome(fired); shown != fired || judged != fired || !hit {
		t.Errorf("fired on frame %d, shown on %d, judged on %d, hit %v", fired, shown, judged, hit)
	}
	if _, judged, hit := outcome(fired + trip); judged != fired+trip || hit {
		t.Errorf("a shot 100 ms later, judged on %d, should have missed", judged)
	}
}
