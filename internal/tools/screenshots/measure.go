package main

import (
	"fmt"
	"strings"

	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// measure draws each of a list of subjects in the window as fast as it can, and
// prints what a frame cost.
func (s *tool) measure(frames int, subjects string) error {
	for name := range strings.SplitSeq(subjects, ",") {
		step, draw, err := s.subject(name)
		if err != nil {
			return err
		}
		s.paint(s.screen, draw)
		var most ui.Stats
		show := func(frames int) {
			for range frames {
				step()
				s.batch.Begin(s.screen)
				draw(s.batch)
				stats := s.batch.End()
				most = ui.Stats{Calls: max(most.Calls, stats.Calls), Triangles: max(most.Triangles, stats.Triangles)}
				s.yield(struct{}{})
			}
		}
		show(5) // which compile the shaders and load the textures
		before, err := cpuTime()
		if err != nil {
			return err
		}
		show(frames)
		after, err := cpuTime()
		if err != nil {
			return err
		}
		fmt.Printf("%-8s %5.1f ms of CPU a frame; at most %d calls and %d triangles\n",
			name, (after-before).Seconds()*1000/float64(frames), most.Calls, most.Triangles)
	}
	return nil
}

// subject returns how to move on and draw an empty window, a menu, or a match on a stage.
func (s *tool) subject(name string) (step func(), draw func(*ui.Batch), err error) {
	switch name {
	case "empty":
		return func() {}, func(*ui.Batch) {}, nil
	case "menu":
		return func() {}, s.kit, nil
	}
	for _, stage := range s.rules.Stages {
		if stage.ID != name {
			continue
		}
		sc := scene{name: name, stage: name, cast: []string{"rook", "brick"}, when: func(m *botMatch) bool { return m.state.Phase == sim.Fight }, after: 60}
		if stage.Mode.Has(sim.Weapons) {
			sc.cast, sc.when, sc.after = everyone, melee(sim.EventShoot, sim.Scatter), 0
		}
		m, err := s.find(sc)
		if err != nil {
			return nil, nil, err
		}
		return m.step, m.draw, nil
	}
	return nil, nil, fmt.Errorf("cannot measure %q: name empty, menu or a stage", name)
}
