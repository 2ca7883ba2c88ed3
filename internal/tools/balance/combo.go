package balance

import (
	"cmp"
	"slices"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
)

const (
	// A combo that is still going after this many frames is taken to be infinite.
	endless = 15 * sim.FrameRate
	// beamWidth is how many routes of one kind are followed at once.
	beamWidth = 2
	// grain is the distance, in units, within which two positions count as one.
	grain = 16
)

// Combo is the worst that a search found.
type Combo struct {
	Damage   int
	Route    []string // move ids, and "backstep"
	Infinite bool
}

// WorstCombo searches for the attacker's most damaging combo on the defender.
// It opens with every move from several distances, on the ground and from a
// jump, in mid-stage and at the corner, as a hit and as a counter hit, with a
// full meter. It then tries every move, dash, jump and Backstep on every frame,
// with perfect execution, and follows the best routes of each kind.
func WorstCombo(rules *sim.Rules, attacker, defender uint8) (Combo, error) {
	// The defender must outlast any combo.
	sturdy := *rules
	sturdy.Characters = append(slices.Clone(rules.Characters), rules.Characters[defender])
	sturdy.Characters[len(rules.Characters)].Health = 30000
	setup := sim.Duel(attacker, uint8(len(rules.Characters)))
	setup.RoundSeconds = 0
	state, err := sim.NewState(&sturdy, setup)
	if err != nil {
		return Combo{}, err
	}
	state.Phase, state.Fighters[0].Meter = sim.Fight, sim.MaxMeter

	s := search{rules: &sturdy, state: state, character: &rules.Characters[attacker], best: map[situation]int16{}}
	s.open(s.save(nil))
	for range endless {
		routes := s.narrow()
		if len(routes) == 0 {
			return s.worst, nil
		}
		for i := range routes {
			s.extend(&routes[i])
		}
	}
	s.worst.Infinite = true
	return s.worst, nil
}

type search struct {
	rules     *sim.Rules
	character *sim.Character
	state     *sim.State
	scratch   sim.Scratch
	next      []route
	best      map[situation]int16 // the most damage with which each was reached
	worst     Combo
}

// route is a combo so far: the live part of its state, and the moves that led there.
type route struct {
	match    sim.Match
	fighters [2]sim.Fighter
	shots    []sim.Entity
	moves    *link
}

type link struct {
	id     string
	before *link
}

// situation is what decides how a combo can go on.
type situation struct {
	fighters            [2]posture
	shots, bars, freeze uint8
}

type posture struct {
	x, y                                        int32
	frame                                       uint16
	action                                      sim.Action
	move, stun, hitstop, combo, juggles, landed uint8
}

func (s *search) save(moves *link) route {
	return route{s.state.Match, [2]sim.Fighter(s.state.Slots()), slices.Clone(s.state.Entities(0)), moves}
}

func (s *search) load(r *route) {
	s.state.Match = r.match
	copy(s.state.Fighters[:], r.fighters[:])
	copy(s.state.Pools[0][:], r.shots)
}

func (s *search) step(attacker sim.Input) {
	sim.Step(s.rules, s.state, []sim.Input{attacker, 0}, &s.scratch)
}

// try steps with a command in a fighter's buffer, as if its motion had just
// been made, and reports whether the attacker began anything.
func (s *search) try(command sim.Command) bool {
	f := &s.state.Fighters[0]
	before := f.Instance
	f.Control = sim.Control{Pressed: command.Buttons, Motions: 1 << command.Motion, Direction: 5}
	for direction := uint8(9); direction > 0 && !command.Allows(f.Control.Direction); direction-- {
		f.Control.Direction = direction
	}
	s.step(0)
	f.Control = sim.Control{}
	return f.Instance != before
}

// open finds the first hits.
func (s *search) open(start route) {
	wall := s.rules.Wall(0)
	for _, x := range []fixed.Num{0, wall} {
		for _, distance := range []int32{60, 110, 170, 260} {
			for _, jump := range []int{0, 12, 24, 30, 34, 38} {
				s.load(&start)
				s.state.Fighters[0].Place(fixed.Vec{X: x - fixed.Int(distance)})
				s.state.Fighters[1].Place(fixed.Vec{X: x})
				for range jump {
					s.step(sim.Up | sim.Right)
				}
				ready := s.save(nil)
				for _, command := range s.character.Commands {
					s.openWith(&ready, command, false)
					s.openWith(&ready, command, true)
				}
			}
		}
	}
}

func (s *search) openWith(ready *route, command sim.Command, counter bool) {
	s.load(ready)
	if !s.try(command) {
		return
	}
	defender := &s.state.Fighters[1]
	moves := s.note(nil)
	for range 90 {
		if counter { // for ever on the first frame of a move
			defender.Action, defender.Frame = sim.Attack, 1
		}
		s.step(0)
		if defender.Combo > 0 {
			s.keep(moves)
			return
		}
	}
}

// note adds to a route what the attacker has just begun.
func (s *search) note(moves *link) *link {
	if f := &s.state.Fighters[0]; f.Action == sim.Attack {
		return &link{s.character.Moves[f.Move].ID, moves}
	}
	return &link{"backstep", moves}
}

// extend tries everything for one frame.
func (s *search) extend(r *route) {
	s.load(r)
	s.step(0)
	s.keep(r.moves)
	attacker := &r.fighters[0]
	if attacker.Hitstop > 0 || r.match.Freeze > 0 {
		return
	}
	tried := uint64(0)
	for _, command := range s.character.Commands {
		if tried>>command.Move&1 != 0 {
			continue
		}
		s.load(r)
		if s.try(command) {
			tried |= 1 << s.state.Fighters[0].Move
			s.keep(s.note(r.moves))
		}
	}
	s.load(r)
	if s.try(sim.Command{Buttons: sim.Backstep}) {
		s.keep(s.note(r.moves))
	}
	if attacker.Action.Free() {
		for _, direction := range []uint8{6, 8, 9} {
			s.load(r)
			s.step(sim.FromNumpad(direction, attacker.Side))
			s.keep(r.moves)
		}
		s.load(r)
		forward := sim.FromNumpad(6, attacker.Side)
		s.state.Fighters[0].Control = sim.Control{Path: [8]uint8{5, forward.Numpad(1)}, Dwell: [8]uint8{1, 1}}
		s.step(forward)
		s.keep(r.moves)
	}
}

// keep follows the current state further if the combo is still on, and no route
// has come to the same situation with as much damage.
func (s *search) keep(moves *link) {
	attacker, defender := &s.state.Fighters[0], &s.state.Fighters[1]
	if int(defender.ComboDamage) > s.worst.Damage {
		s.worst = Combo{Damage: int(defender.ComboDamage)}
		for l := moves; l != nil; l = l.before {
			s.worst.Route = slices.Insert(s.worst.Route, 0, l.id)
		}
	}
	if defender.Action != sim.Hitstun && defender.Action != sim.Juggled || s.wasted() {
		return
	}
	key := situation{shots: s.state.Live[0], bars: uint8(attacker.Meter / sim.MeterBar), freeze: s.state.Freeze}
	for slot, f := range s.state.Slots() {
		p := posture{f.Pos.X.Int() / grain, f.Pos.Y.Int() / grain, f.Frame, f.Action, 0, f.Stun, f.Hitstop, f.Combo, f.Juggles, 0}
		if f.Action == sim.Attack {
			p.move, p.landed = f.Move, f.Landed[1]
		}
		key.fighters[slot] = p
	}
	if best, seen := s.best[key]; !seen || defender.ComboDamage > best {
		s.best[key] = defender.ComboDamage
		s.next = append(s.next, s.save(moves))
	}
}

// wasted reports whether the attacker is in a move that will come too late or
// has missed, with no shot out to keep the combo going meanwhile.
func (s *search) wasted() bool {
	attacker, defender := &s.state.Fighters[0], &s.state.Fighters[1]
	if attacker.Action != sim.Attack || s.state.Live[0] > 0 {
		return false
	}
	move := &s.character.Moves[attacker.Move]
	active := move.Active()
	stun := int(defender.Stun) - int(defender.Frame) + int(defender.Hitstop)
	late := defender.Action == sim.Hitstun && int(active.From)-int(attacker.Frame) > stun
	missed := active.To > 0 && attacker.Frame > active.To && attacker.Landed[1] == 0 && len(move.Fires) == 0
	return late || missed || len(move.Hits) > 0 && move.Hits[0].Kind.IsThrow()
}

// narrow returns the routes to follow, and starts a new frame. Of those that are
// alike in length, meter and what the attacker is doing, it keeps the few with
// the most damage and then the least distance, so that every kind of route goes on.
func (s *search) narrow() (routes []route) {
	order := make([]*route, len(s.next))
	for i := range s.next {
		order[i] = &s.next[i]
	}
	distance := func(r *route) int64 { return r.fighters[0].Pos.Sub(r.fighters[1].Pos).LenSq() }
	slices.SortStableFunc(order, func(a, b *route) int {
		return cmp.Or(cmp.Compare(b.fighters[1].ComboDamage, a.fighters[1].ComboDamage), cmp.Compare(distance(a), distance(b)))
	})
	taken := map[[5]uint8]int{}
	for _, r := range order {
		attacker := &r.fighters[0]
		kind := [5]uint8{r.fighters[1].Combo, uint8(attacker.Meter / sim.MeterBar), uint8(attacker.Action)}
		if attacker.Action == sim.Attack {
			kind[3], kind[4] = attacker.Move, uint8(min(attacker.Frame/4, 255))
		}
		if taken[kind]++; taken[kind] <= beamWidth {
			routes = append(routes, *r)
		}
	}
	s.next = s.next[:0]
	return routes
}
