package main

import (
	"math"
	"time"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/draw/gameart"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render"
)

// review takes a picture of each effect and announcement, and of the menu kit.
func (s *tool) review() error {
	duel, others := []string{"rook", "brick"}, []string{"halo", "vesper"}
	phase := func(p sim.Phase, frame uint16) func(*botMatch) bool {
		return func(m *botMatch) bool { return m.state.Phase == p && m.state.PhaseFrame == frame }
	}
	for _, shot := range []struct {
		name, stage string
		cast        []string
		when        func(*botMatch) bool
		after       int
	}{
		{"round", "harbour", duel, phase(sim.Intro, 30), 0},
		{"go", "shrine", others, phase(sim.Fight, 1), 0},
		{"hit", "rooftop", duel, blow, 2},
		{"block", "shrine", duel, event(sim.EventBlock), 3},
		{"armour", "harbour", duel, event(sim.EventArmour), 3},
		{"shot", "harbour", duel, event(sim.EventFire), 9},
		{"beam", "rooftop", others, event(sim.EventBeam), 1},
		{"trap", "shrine", others, func(m *botMatch) bool { return m.state.Live[0] > 0 && m.state.Pools[0][0].Age > 80 }, 0},
		{"backstep", "rooftop", others, func(m *botMatch) bool {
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
	} {
		m, err := s.find(scene{name: shot.name, stage: shot.stage, cast: shot.cast, when: shot.when, after: shot.after})
		if err != nil {
			return err
		}
		m.view.Boxes = shot.name == "boxes"
		if err := s.save(shot.name, s.shoot(960, m.draw)); err != nil {
			return err
		}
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
func (s *tool) rarities() error {
	duel := scene{stage: "harbour", cast: []string{"rook", "brick"}}
	arena := scene{stage: "drydock", cast: everyone, when: melee(sim.EventShoot, sim.Scatter)}
	wiping, knockout := duel, duel
	wiping.when, knockout.when = func(m *botMatch) bool { return m.state.Round == 2 }, event(sim.EventKO)
	for _, shot := range []struct {
		name   string
		scene  scene
		change func(*botMatch)
	}{
		{"wipe", wiping, func(m *botMatch) { m.advance(5) }},
		{"calm", knockout, func(m *botMatch) { m.view.ReduceFlashing = true; m.advance(12) }},
		{"ghosts", wiping, func(m *botMatch) {
			m.advance(200)
			m.frame.Ghosts = new(gameart.Snapshot).Of(m.rules, m.state, nil)
			m.advance(9)
		}},
		{"teams", arena, func(m *botMatch) {
			for slot := range m.state.Slots() {
				m.state.Arena.Gear[slot].Team = uint8(1 + slot%2)
			}
		}},
		{"left", arena, func(m *botMatch) { m.state.Fighters[2].Control.Held = sim.Gone }},
		{"sudden", arena, func(m *botMatch) {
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
		m.view.Names = []string{"Жанна Щербак", "Οδυσσέας", "Łucja", "a name that is much too long"}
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
func (s *tool) kit(b *ui.Batch) {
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
	b.Command("236S 623H 2L > 5T 4B 789", 40, 400, 20)
	b.Hint("Esc", "Back", 40+b.Hint("Enter", "Accept", 40, 520), 520)
	b.Panel(ui.Rect{X: 370, Y: 95, W: 560, H: 235}, "Lettering", paint.Gold)
	y := 112.0
	for _, face := range []ui.Face{ui.Display, ui.Body, ui.Mono} {
		y += b.Paragraph("Sphinx of black quartz, judge my vow! THE QUICK BROWN FOX JUMPS OVER A LAZY DOG? 0123456789 café #$%&()*+/<=>@[]{}~ ↖↗✓★",
			ui.Rect{X: 385, Y: y, W: 530}, ui.Style{Face: face, Size: 16})
	}
	for i := range s.rules.Characters {
		s.sheets.Portrait(b, &s.rules.Characters[i], 0, ui.Rect{X: 45 + 74*float64(i), Y: 424, W: 64, H: 64}, ui.Lean, paint.Player(i))
	}
	s.sheets.Thumbnail(b, &s.rules.Stages[s.rules.StagesFor(sim.ModeArena)[0]], ui.Rect{X: 680, Y: 350, W: 240, H: 135}, 0)
	s.sheets.Fighter(b, &s.rules.Characters[0], 1, sim.Fighter{}, 500, 495, 0.85, 0)
}
