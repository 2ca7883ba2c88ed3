package main

import (
	"math"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/fixed"
	"github.com/backstep-game/backstep/internal/paint"
	"github.com/backstep-game/backstep/internal/render"
	"github.com/backstep-game/backstep/internal/sim"
	"github.com/backstep-game/backstep/internal/ui"
)

func event(kind sim.EventKind) func(*bout) bool {
	return func(m *bout) bool { return m.saw(func(e sim.Event) bool { return e.Kind == kind }) }
}

// central reports whether a duel is well under way, near the middle of the stage.
func central(m *bout) bool {
	a, b := &m.state.Fighters[0], &m.state.Fighters[1]
	return m.state.Round > 1 && m.state.Phase == sim.Fight && m.state.PhaseFrame > 200 &&
		(a.Pos.X+b.Pos.X).Abs() < fixed.Int(260) && a.Pos.X < b.Pos.X
}

// blow is a hit by the first player that makes a combo of some length.
func blow(combo uint8) func(*bout) bool {
	return func(m *bout) bool {
		a, b := &m.state.Fighters[0], &m.state.Fighters[1]
		return central(m) && b.Pos.X-a.Pos.X > fixed.Int(118) && a.Stance != sim.Crouching && b.Stance == sim.Standing &&
			m.state.Fighters[1].Combo >= combo &&
			m.saw(func(e sim.Event) bool {
				return e.Kind == sim.EventHit && e.Slot == 0 && !e.Shot && e.Weight > sim.WeightLight
			})
	}
}

var everyone = []string{"rook", "vesper", "brick", "halo"}

// melee is an event of a weapon's, well into an arena match, with everyone up and pickups about.
func melee(kind sim.EventKind, item sim.Item) func(*bout) bool {
	return func(m *bout) bool {
		armed := 0
		for slot, f := range m.state.Slots() {
			if f.Health <= 0 || f.Action > sim.Attack {
				return false
			}
			if m.state.Arena.Gear[slot].Weapon != sim.NoItem {
				armed++
			}
		}
		return armed >= 2 && m.state.Frame > 1500 && m.state.Live[sim.World] >= 2 &&
			m.saw(func(e sim.Event) bool { return e.Kind == kind && e.Item == item })
	}
}

func (s *studio) readme() error {
	apart := func(m *bout) bool {
		return central(m) && m.state.Fighters[1].Pos.X-m.state.Fighters[0].Pos.X > fixed.Int(330)
	}
	err := s.take(1280, []scene{
		{"fight", "rooftop", []string{"rook", "brick"}, blow(2), 7},
		{"rooftop", "rooftop", []string{"halo", "vesper"}, func(m *bout) bool {
			return apart(m) && m.state.Fighters[0].Meter >= sim.MeterBar && m.state.Fighters[1].Combo == 0 && event(sim.EventBeam)(m)
		}, 3},
		{"harbour", "harbour", []string{"rook", "halo"}, func(m *bout) bool {
			return apart(m) && m.saw(func(e sim.Event) bool { return e.Kind == sim.EventFire && e.Slot == 0 })
		}, 10},
		{"arena", "skyline", everyone, func(m *bout) bool {
			return melee(sim.EventShoot, sim.Scatter)(m) && slices.Max(m.state.Live[:sim.World]) >= 20
		}, 6},
		{"shrine", "shrine", []string{"vesper", "halo"}, blow(1), 5},
	})
	if err != nil {
		return err
	}
	// A super that ends the round.
	m, err := s.find(scene{"fight.gif", "rooftop", []string{"rook", "vesper"}, func(m *bout) bool {
		f := &m.state.Fighters[0]
		return event(sim.EventKO)(m) && m.state.Fighters[1].Combo >= 4 && m.state.Fighters[1].Pos.X.Abs() < fixed.Int(450) &&
			f.Action == sim.Attack && m.rules.Characters[f.Character].Moves[f.Move].Class == sim.ClassSuper
	}, -135})
	if err != nil {
		return err
	}
	return s.film("fight.gif", m, 210)
}

func (s *studio) review() error {
	duel, others := []string{"rook", "brick"}, []string{"halo", "vesper"}
	phase := func(p sim.Phase, frame uint16) func(*bout) bool {
		return func(m *bout) bool { return m.state.Phase == p && m.state.PhaseFrame == frame }
	}
	err := s.take(960, []scene{
		{"round", "harbour", duel, phase(sim.Intro, 30), 0},
		{"go", "shrine", others, phase(sim.Fight, 1), 0},
		{"hit", "rooftop", duel, blow(2), 2},
		{"block", "shrine", duel, event(sim.EventBlock), 3},
		{"armour", "harbour", duel, event(sim.EventArmour), 3},
		{"shot", "harbour", duel, event(sim.EventFire), 9},
		{"beam", "rooftop", others, event(sim.EventBeam), 1},
		{"trap", "shrine", others, func(m *bout) bool { return m.state.Live[0] > 0 && m.state.Pools[0][0].Age > 80 }, 0},
		{"backstep", "rooftop", others, func(m *bout) bool {
			return m.saw(func(e sim.Event) bool { return e.Kind == sim.EventBackstep && (e.Pos.X-e.End.X).Abs() > fixed.Int(120) })
		}, 4},
		{"super", "harbour", duel, event(sim.EventSuper), 14},
		{"slam", "shrine", duel, event(sim.EventSlam), 4},
		{"ko", "rooftop", duel, event(sim.EventKO), 22},
		{"wins", "harbour", others, phase(sim.Outro, 130), 0},
		{"boxes", "shrine", duel, event(sim.EventSwing), 0},
		{"pellets", "skyline", everyone, melee(sim.EventGraze, sim.Scatter), 4},
		{"rail", "pagoda", everyone, melee(sim.EventRail, sim.Railgun), 3},
		{"missiles", "drydock", everyone, melee(sim.EventShoot, sim.Missiles), 16},
		{"blast", "pagoda", everyone, event(sim.EventBlast), 3},
		{"mine", "drydock", everyone, melee(sim.EventShoot, sim.Mines), 60},
		{"shield", "pagoda", everyone, event(sim.EventReflect), 4},
		{"respawn", "drydock", everyone, event(sim.EventRespawn), 7},
		{"victor", "skyline", everyone, phase(sim.Outro, 130), 0},
		{"aim", "skyline", everyone, melee(sim.EventRail, sim.Railgun), -2},
	})
	if err != nil {
		return err
	}
	if err := s.rarities(); err != nil {
		return err
	}
	if err := s.save("loading", s.shoot(960, func(b *ui.Batch) { b.Loading(0.6, 2) })); err != nil {
		return err
	}
	return s.save("kit", s.shoot(960, s.kit))
}

// rarities takes pictures of what matches between bots do not come to by themselves.
func (s *studio) rarities() error {
	duel := scene{stage: "harbour", cast: []string{"rook", "brick"}}
	arena := scene{stage: "drydock", cast: everyone, when: melee(sim.EventShoot, sim.Scatter)}
	wiping, knockout := duel, duel
	wiping.when, knockout.when = func(m *bout) bool { return m.state.Round == 2 }, event(sim.EventKO)
	for _, shot := range []struct {
		name   string
		scene  scene
		change func(*bout)
	}{
		{"wipe", wiping, func(m *bout) { m.advance(5) }},
		{"calm", knockout, func(m *bout) { m.view.ReduceFlashing = true; m.advance(12) }},
		{"ghosts", wiping, func(m *bout) { m.advance(200); m.frame.Ghosts = new(*m.state); m.advance(9) }},
		{"teams", arena, func(m *bout) {
			for slot := range m.state.Slots() {
				m.state.Arena.Gear[slot].Team = uint8(1 + slot%2)
			}
		}},
		{"left", arena, func(m *bout) { m.state.Fighters[2].Control.Held = sim.Gone }},
		{"sudden", arena, func(m *bout) {
			for slot := range m.state.Slots() {
				m.state.Fighters[slot].Marks = 2
			}
			m.state.Timer = 1
			m.advance(1)
			m.state.Timer -= 25 // without playing on, since the next blow would end it
		}},
	} {
		m, err := s.find(shot.scene)
		if err != nil {
			return err
		}
		m.frame.Names = [...]string{"Жанна Щербак", "Οδυσσέας", "Łucja", "a name that is much too long"}
		m.frame.Net = render.Net{Ping: 112 * time.Millisecond, Delay: 2, Rollback: 4}
		shot.change(m)
		if err := s.save(shot.name, s.shoot(960, m.draw)); err != nil {
			return err
		}
	}
	return s.save("letters", s.shoot(960, func(b *ui.Batch) {
		b.Dim(1)
		y := 10.0
		for _, face := range []ui.Face{ui.Body, ui.Display, ui.Mono} {
			y += b.Paragraph("Съешь же ещё этих мягких французских булок, да выпей чаю. Ґанок, їжак, є. Ђорђе Љубић, њ џ.\n"+
				"Ξεσκεπάζω την ψυχοφθόρα βδελυγμία. Ωμέγα, θ ξ ς. Zażółć gęślą jaźń; Şığ İ Ærø Győző", ui.Rect{X: 20, Y: y, W: 920}, ui.Style{Face: face, Size: 26})
		}
	}))
}

// kit draws one of everything that menus are made of.
func (s *studio) kit(b *ui.Batch) {
	row := func(i float64) ui.Rect { return ui.Rect{X: 40, Y: 90 + 42*i, W: 290, H: 32} }
	b.Backdrop(0)
	b.Heading("The menu kit")
	b.Button(row(0), "Host a match", ui.Focused)
	b.Button(row(1), "Join a friend", ui.Idle)
	b.Button(row(2), "Replays", ui.Disabled)
	b.Slider(row(3), "Volume", 0.7, ui.Idle)
	b.Choice(row(4), "Delay", "Auto", ui.Focused)
	b.Field(row(5), "http://localhost:7777/r/TEST", "", 28, 0, ui.Focused)
	var wave [60]float32
	for i := range wave {
		wave[i] = float32(5 + 3*math.Sin(float64(i)/4))
	}
	b.Graph(row(6), wave[:], 0, 10, paint.Teal)
	b.Notation("236S 623H 2L > 5T 4B 789", 40, 400, 20)
	b.Hint("Esc", "Back", 40+b.Hint("Enter", "Accept", 40, 520), 520)
	b.Panel(ui.Rect{X: 370, Y: 95, W: 560, H: 235}, "Lettering", paint.Gold)
	y := 112.0
	for _, face := range []ui.Face{ui.Display, ui.Body, ui.Mono} {
		y += b.Paragraph("Sphinx of black quartz, judge my vow! THE QUICK BROWN FOX JUMPS OVER A LAZY DOG? 0123456789 café #$%&()*+/<=>@[]{}~ ↖↗✓★",
			ui.Rect{X: 385, Y: y, W: 530}, ui.Style{Face: face, Size: 16})
	}
	for i := range s.rules.Characters {
		s.art.Portrait(b, &s.rules.Characters[i], 0, ui.Rect{X: 45 + 74*float64(i), Y: 424, W: 64, H: 64}, ui.Lean, paint.Player(i))
	}
	s.art.Thumbnail(b, &s.rules.Stages[s.rules.StagesFor(sim.ModeArena)[0]], ui.Rect{X: 680, Y: 350, W: 240, H: 135}, 0)
	s.art.Fighter(b, &s.rules.Characters[0], 1, sim.Fighter{}, 500, 495, 0.85, 0)
}
