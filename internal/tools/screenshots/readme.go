package main

import (
	"bytes"
	"fmt"
	"image"
	"image/gif"
	"math"
	"slices"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// readme takes the README's pictures. Any change to the rules or the bots gives
// other matches, so each says what makes a moment good, and takes the best.
func (s *tool) readme() error {
	for _, sc := range []scene{
		{name: "fight", stage: "rooftop", cast: []string{"rook", "brick"}, when: blow, merit: cleanBlow, after: 8},
		{name: "arena", stage: "drydock", cast: everyone, when: melee(sim.EventRail, sim.Railgun), merit: openMelee, after: 3},
	} {
		m, err := s.find(sc)
		if err != nil {
			return err
		}
		if err := s.save(sc.name, s.shoot(1280, m.draw)); err != nil {
			return err
		}
	}
	return s.saveGIF(scene{name: "fight.gif", stage: "shrine", cast: []string{"rook", "vesper"}, when: superFinish, merit: grandFinish, after: -135}, 210)
}

// blow is a solid strike by the first player, from the left, with both on their feet.
func blow(m *botMatch) bool {
	a, b := &m.state.Fighters[0], &m.state.Fighters[1]
	return m.state.Phase == sim.Fight && a.Pos.X < b.Pos.X && a.Stance == sim.Standing && b.Pos.Y == 0 && b.Stance != sim.Crouching &&
		m.saw(func(e sim.Event) bool {
			return e.Kind == sim.EventHit && e.Slot == 0 && !e.Shot && e.Weight > sim.WeightLight
		})
}

// cleanBlow prefers a limb at full stretch, in the middle of the stage, late in
// a match, with nothing drawn over or behind it.
func cleanBlow(m *botMatch) float64 {
	s := m.state
	a, b := &s.Fighters[0], &s.Fighters[1]
	merit := min(distance(a.Pos, b.Pos), 175) - math.Abs(float64((a.Pos.X+b.Pos.X).Int()))/25
	merit += 6*float64(min(s.Round, 3)) + float64(min(s.PhaseFrame, 600))/20 - 8*float64(len(m.lately)) - 40*float64(s.Live[0]+s.Live[1])
	if b.Combo%2 == 1 { // An even hit doubles its victim over, with their face in the spark.
		merit += 30
	}
	for slot, f := range s.Slots() {
		ink := 15.0
		if f.Stocked(m.rules) > 0 { // which makes the afterimage bold
			ink = 40
		}
		for _, other := range s.Slots() {
			merit -= ink * max(0, 1-distance(s.Afterimage(slot), other.Pos)/150)
		}
	}
	return merit
}

// openMelee prefers four fighters who are well apart, yet near enough for the
// camera to close in, with weapons in their hands and a ray across the picture.
func openMelee(m *botMatch) float64 {
	nearest, farthest, merit := 300.0, 0.0, 0.0
	for slot, f := range m.state.Slots() {
		for _, other := range m.state.Slots()[:slot] {
			nearest, farthest = min(nearest, distance(f.Pos, other.Pos)), max(farthest, distance(f.Pos, other.Pos))
		}
		if m.state.Arena.Gear[slot].Weapon != sim.NoItem {
			merit += 30
		}
		if f.Action > sim.Attack { // reeling or floored
			merit -= 30
		}
		if m.state.Arena.Gear[slot].Guard > 0 { // just back, and washed white
			merit -= 200
		}
		merit += float64(min(f.Marks, 2)) * 10
	}
	for _, e := range m.scratch.Events() {
		if e.Kind == sim.EventRail {
			merit += float64(min((e.End.X-e.Pos.X).Abs().Int(), 600)) / 3
		}
	}
	return merit + 30*float64(min(m.state.Live[sim.World], 2)) + 1.5*nearest - max(farthest, 800)/4 - 3*float64(len(m.lately))
}

// superFinish is a round that the first player ends with a super.
func superFinish(m *botMatch) bool {
	f := &m.state.Fighters[0]
	return event(sim.EventKO)(m) && f.Action == sim.Attack && m.rules.Characters[f.Character].Moves[f.Move].Class == sim.ClassSuper
}

// grandFinish prefers a long combo, away from the corners.
func grandFinish(m *botMatch) float64 {
	loser := &m.state.Fighters[1]
	return float64(min(loser.Combo, 8)) - float64(loser.Pos.X.Abs().Int())/150
}

func distance(a, b fixed.Vec) float64 {
	return math.Hypot(float64((a.X - b.X).Int()), float64((a.Y - b.Y).Int()))
}

// saveGIF saves some frames of a match, from a scene on, as a GIF.
func (s *tool) saveGIF(sc scene, frames int) error {
	const (
		width    = 480
		every    = 3  // frames of the match to one of the GIF, which it times as 5 hundredths
		inks     = 96 // flat art needs few, and each doubling costs a bit a pixel
		maxBytes = 2_500_000
	)
	m, err := s.find(sc)
	if err != nil {
		return err
	}
	var stills []*image.RGBA
	for range frames / every {
		stills = append(stills, s.shoot(width, m.draw))
		m.advance(every)
	}
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &gif.GIF{Image: paint.Indexed(inks, stills...), Delay: slices.Repeat([]int{5}, len(stills))}); err != nil {
		return fmt.Errorf("encoding %s: %w", sc.name, err)
	}
	if file.Len() > maxBytes {
		return fmt.Errorf("%s would be %d bytes, and the README allows it %d", sc.name, file.Len(), maxBytes)
	}
	return s.write(sc.name, file.Bytes())
}
