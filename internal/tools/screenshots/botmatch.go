package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/backstep-game/backstep/internal/draw/gameart"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render"
)

// botMatch is a match between bots.
type botMatch struct {
	rules           *sim.Rules
	state, previous *sim.State
	scratch         sim.Scratch
	bots            []*bot.Bot
	lately          []uint32     // the frame of each event that may still be showing
	view            *render.View // nil while only searching
	frame           render.Frame
	shown           [2]gameart.Snapshot // previous and state, for frame
	tool            *tool
}

// scene is a picture to take.
type scene struct {
	name, stage string
	cast        []string
	when        func(*botMatch) bool    // which moments suit
	merit       func(*botMatch) float64 // which of them is best; with none, the first will do
	after       int                     // frames later
}

func event(kind sim.EventKind) func(*botMatch) bool {
	return func(m *botMatch) bool { return m.saw(func(e sim.Event) bool { return e.Kind == kind }) }
}

var everyone = []string{"rook", "vesper", "brick", "halo"}

// melee is an event of a weapon's, well into an arena match, with nobody knocked out.
func melee(kind sim.EventKind, item sim.Item) func(*botMatch) bool {
	return func(m *botMatch) bool {
		return m.state.Frame > 900 && m.saw(func(e sim.Event) bool { return e.Kind == kind && e.Item == item }) &&
			!slices.ContainsFunc(m.state.Slots(), func(f sim.Fighter) bool { return f.Health <= 0 })
	}
}

func (s *tool) newBotMatch(sc scene, seed uint64) (*botMatch, error) {
	stage := uint8(slices.IndexFunc(s.rules.Stages, func(st sim.Stage) bool { return st.ID == sc.stage }))
	setup := s.rules.Stages[stage].Mode.Setup(stage)
	m := &botMatch{rules: s.rules, previous: new(sim.State)}
	for slot, id := range sc.cast {
		character := slices.IndexFunc(s.rules.Characters, func(c sim.Character) bool { return c.ID == id })
		setup.Players = append(setup.Players, sim.Player{Character: uint8(character)})
		m.bots = append(m.bots, bot.New(s.rules, slot, seed*sim.MaxPlayers+uint64(slot), bot.Hard))
	}
	var err error
	m.state, err = sim.NewState(s.rules, setup)
	return m, err
}

func (m *botMatch) step() {
	var inputs [sim.MaxPlayers]sim.Input
	for slot, b := range m.bots {
		inputs[slot] = b.Input(m.state)
	}
	m.state.CopyTo(m.previous)
	sim.Step(m.rules, m.state, inputs[:len(m.bots)], &m.scratch)
	const showing = 24 // frames
	m.lately = slices.DeleteFunc(m.lately, func(frame uint32) bool { return frame+showing < m.state.Frame })
	for range m.scratch.Events() {
		m.lately = append(m.lately, m.state.Frame)
	}
	if m.view != nil {
		m.view.Step(m.shown[1].Of(m.rules, m.state, m.scratch.Events()))
	}
}

func (m *botMatch) draw(b *ui.Batch) {
	f := &m.frame
	f.Previous, f.Current, f.Fraction = m.shown[0].Of(m.rules, m.previous, nil), m.shown[1].Of(m.rules, m.state, nil), 1
	m.view.Draw(b.Target(), *f)
}

// advance plays on unseen, though the camera and the sparks keep up.
func (m *botMatch) advance(frames int) {
	for range frames {
		m.step()
		m.tool.batch.Rehearse(m.tool.scale)
		m.draw(m.tool.batch)
	}
}

func (m *botMatch) saw(suits func(sim.Event) bool) bool {
	return slices.ContainsFunc(m.scratch.Events(), suits)
}

// search returns the match and the frame of a scene's best moment.
func (s *tool) search(sc scene) (seed uint64, frame int, err error) {
	const matches = 200
	best := math.Inf(-1)
	for match := range uint64(matches) {
		m, err := s.newBotMatch(sc, match)
		if err != nil {
			return 0, 0, err
		}
		for m.state.Phase != sim.Over {
			m.step()
			if !sc.when(m) {
				continue
			}
			if sc.merit == nil {
				return match, int(m.state.Frame), nil
			}
			if merit := sc.merit(m); merit > best {
				best, seed, frame = merit, match, int(m.state.Frame)
			}
		}
	}
	if frame == 0 {
		err = fmt.Errorf("no moment for %s in %d matches", sc.name, matches)
	}
	return seed, frame, err
}

// find returns a match that is stopped at a scene.
func (s *tool) find(sc scene) (*botMatch, error) {
	const leadIn = 90
	seed, frame, err := s.search(sc)
	if err != nil {
		return nil, err
	}
	m, err := s.newBotMatch(sc, seed)
	if err != nil {
		return nil, err
	}
	for frame += sc.after; int(m.state.Frame) < frame-leadIn; {
		m.step()
	}
	m.view, m.tool = render.NewView(s.art), s
	m.advance(frame - int(m.state.Frame))
	return m, nil
}
