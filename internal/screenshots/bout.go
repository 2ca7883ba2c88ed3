package main

import (
	"fmt"
	"slices"

	"github.com/backstep-game/backstep/internal/bot"
	"github.com/backstep-game/backstep/internal/render"
	"github.com/backstep-game/backstep/internal/sim"
	"github.com/backstep-game/backstep/internal/ui"
)

// bout is a match between bots.
type bout struct {
	rules           *sim.Rules
	state, previous *sim.State
	scratch         sim.Scratch
	bots            []*bot.Bot
	view            *render.View // nil while only searching
	frame           render.Frame
	studio          *studio
}

// scene is a picture to take: the first moment that suits, in the first match that has one.
type scene struct {
	name, stage string
	cast        []string
	when        func(*bout) bool
	after       int // frames later
}

func (s *studio) newBout(sc scene, seed uint64) (*bout, error) {
	stage := uint8(slices.IndexFunc(s.rules.Stages, func(st sim.Stage) bool { return st.ID == sc.stage }))
	setup := sim.Duel(0, 0)
	if s.rules.Stages[stage].Mode == sim.ModeArena {
		setup = sim.Brawl(stage)
	}
	setup.Stage, setup.Players = stage, nil
	m := &bout{rules: s.rules, previous: new(sim.State)}
	for slot, id := range sc.cast {
		character := slices.IndexFunc(s.rules.Characters, func(c sim.Character) bool { return c.ID == id })
		setup.Players = append(setup.Players, sim.Player{Character: uint8(character)})
		m.bots = append(m.bots, bot.New(s.rules, slot, seed*sim.MaxPlayers+uint64(slot), bot.Hard))
	}
	var err error
	m.state, err = sim.NewState(s.rules, setup)
	return m, err
}

func (m *bout) step() {
	var inputs [sim.MaxPlayers]sim.Input
	for slot, b := range m.bots {
		inputs[slot] = b.Input(m.state)
	}
	m.state.CopyTo(m.previous)
	sim.Step(m.rules, m.state, inputs[:len(m.bots)], &m.scratch)
	if m.view != nil {
		m.view.Step(m.state, m.scratch.Events())
	}
}

func (m *bout) draw(b *ui.Batch) {
	f := &m.frame
	f.Previous, f.Current, f.Fraction, f.Confirmed = m.previous, m.state, 1, int(m.state.Frame)
	m.view.Draw(b, f)
}

// advance plays on unseen, though the camera and the sparks keep up.
func (m *bout) advance(frames int) {
	for range frames {
		m.step()
		m.studio.batch.Rehearse(m.studio.scale)
		m.draw(m.studio.batch)
	}
}

func (m *bout) saw(suits func(sim.Event) bool) bool {
	return slices.ContainsFunc(m.scratch.Events(), suits)
}

// find returns a match that is stopped at a scene.
func (s *studio) find(sc scene) (*bout, error) {
	const matches, leadIn = 400, 90
	for seed := range uint64(matches) {
		m, err := s.newBout(sc, seed)
		if err != nil {
			return nil, err
		}
		for m.state.Phase != sim.Over {
			if m.step(); !sc.when(m) {
				continue
			}
			frame := int(m.state.Frame) + sc.after
			if m, err = s.newBout(sc, seed); err != nil {
				return nil, err
			}
			for int(m.state.Frame) < frame-leadIn {
				m.step()
			}
			m.view, m.studio = render.NewView(s.art, s.rules), s
			m.advance(frame - int(m.state.Frame))
			return m, nil
		}
	}
	return nil, fmt.Errorf("no moment for %s in %d matches", sc.name, matches)
}

func (s *studio) take(width int, scenes []scene) error {
	for _, sc := range scenes {
		m, err := s.find(sc)
		if err != nil {
			return err
		}
		m.view.Boxes = sc.name == "boxes"
		if err := s.save(sc.name, s.shoot(width, m.draw)); err != nil {
			return err
		}
	}
	return nil
}
