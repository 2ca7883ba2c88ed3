package content

import (
	"slices"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

const (
	maxTrack = 8 // hits, cancels and so on in one move

	superCost   = 2 * sim.MeterBar
	superFreeze = 30
	// cancelGrace is how long after its last active frame a move can be cancelled.
	cancelGrace = 3

	everything = sim.Strikes | sim.Throws | sim.Shots
)

var (
	moveKeys = slices.Concat([]string{
		"name", "input", "class", "stance", "pose", "startup", "active", "recovery", "landing", "cost", "freeze", "swap",
		"hits", "fire", "hurtboxes", "thrust", "cancel", "invincible", "armour",
	}, hitKeys)
	classNames = []string{sim.ClassNormal.String(), sim.ClassSpecial.String(), sim.ClassSuper.String()}
	// threatNames is in the order of the threats' bits.
	threatNames = []string{"strikes", "throws", "shots", "air"}
)

// readMove reads all of a move but its cancels.
func readMove(v tomlfile.Value, inputs []input, c *sim.Character) sim.Move {
	v.Allow(moveKeys...)
	m := sim.Move{ID: readID(v, v.Key()), Pose: readPose(v.Get("pose"))}
	if slices.Contains(classNames, m.ID) {
		v.Failf("%q names a class of moves in a cancel; give the move another id", m.ID)
	}
	m.Name = readName(v.Get("name"), m.ID)
	m.Class = readClass(v.Get("class"), inputs)
	m.Stance = readStance(v.Get("stance"), inputs[0], m.Class)
	m.Landing = uint8(v.Get("landing").IntOr(0, 1, maxStun))

	if m.Class == sim.ClassSuper {
		m.Cost, m.Freeze = superCost, superFreeze
	}
	if cost := v.Get("cost"); cost.Exists() {
		m.Cost = int16(scaled(cost.Decimal(0, sim.MaxMeter/sim.MeterBar), sim.MeterBar, 1))
	}
	m.Freeze = uint8(v.Get("freeze").IntOr(int(m.Freeze), 0, maxStun))

	hits := readTiming(v, &m, c)
	m.Swap = uint16(v.Get("swap").IntOr(0, 1, int(m.Frames)))
	for _, item := range atMost(maxTrack, "thrusts", v.Get("thrust").Items()) {
		item.Allow("frames", "speed")
		m.Thrusts = append(m.Thrusts, sim.Thrust{Span: readSpan(item.Get("frames"), m.Frames), Vel: readVelocity(item.Get("speed"))})
	}
	if m.Stance != sim.Airborne && !leaps(&m) {
		forbid(v, "this move never leaves the ground; a thrust with an upward speed makes it leap", "landing")
	}
	for i, get := range hits {
		readHit(get, inputs[0].Buttons, &m, &m.Hits[i])
	}
	readHurtboxes(v.Get("hurtboxes"), &m)
	for _, item := range atMost(maxTrack, "spells of invincibility", v.Get("invincible").Items()) {
		m.Immune = append(m.Immune, readImmunity(item, m.Frames))
	}
	if armour := v.Get("armour"); armour.Exists() {
		armour.Allow("frames", "hits")
		m.Armour = sim.Armour{Span: readSpan(armour.Get("frames"), m.Frames), Hits: uint8(armour.Get("hits").IntOr(1, 1, 16))}
	}
	return m
}

func leaps(m *sim.Move) bool {
	return slices.ContainsFunc(m.Thrusts, func(t sim.Thrust) bool { return t.Vel.Y > 0 })
}

func readClass(v tomlfile.Value, inputs []input) sim.Class {
	if v.Exists() {
		return sim.Class(v.Choice(classNames...))
	}
	class := sim.ClassNormal
	for _, in := range inputs {
		if in.Motion == sim.Motion236236 || in.Buttons == sim.Heavy|sim.Special {
			return sim.ClassSuper
		}
		if in.Motion != sim.NoMotion || in.Buttons&sim.Special != 0 {
			class = sim.ClassSpecial
		}
	}
	return class
}

func readStance(v tomlfile.Value, first input, class sim.Class) sim.Stance {
	switch {
	case v.Exists():
		stance := sim.Stance(v.Choice(stanceNames...))
		if (stance == sim.Airborne) != first.air {
			v.Failf(`a move is airborne if its inputs begin with "j.", and not otherwise`)
		}
		return stance
	case first.air:
		return sim.Airborne
	case class == sim.ClassNormal && first.Directions&crouching != 0:
		return sim.Crouching
	}
	return sim.Standing
}

// readHurtboxes gives the move the hurtboxes that the file lists. Without a
// list, each strike's limb can be hit, short of its tip, until half the recovery
// has passed: so a poke that misses can be punished.
func readHurtboxes(v tomlfile.Value, m *sim.Move) {
	for _, item := range atMost(maxTrack, "hurtboxes", v.Items()) {
		item.Allow("frames", "box")
		m.Hurtboxes = append(m.Hurtboxes, sim.Reach{Span: readSpan(item.Get("frames"), m.Frames), Box: readBox(item.Get("box"))})
	}
	if v.Exists() {
		return
	}
	for i, hit := range m.Hits {
		limb := sim.Reach{Span: hit.Span, Box: hit.Box}
		limb.Box.Min.X = min(limb.Box.Min.X, 0)
		limb.Box.Max.X -= fixed.Int(10)
		if i == len(m.Hits)-1 {
			limb.To += (m.Frames - limb.To) / 2
		}
		if hit.Kind == sim.Strike && limb.Box.Min.X < limb.Box.Max.X {
			m.Hurtboxes = append(m.Hurtboxes, limb)
		}
	}
}

// readImmunity reads "1-6", which is against everything, or a table.
func readImmunity(v tomlfile.Value, last uint16) sim.Immunity {
	if !v.IsTable() {
		return sim.Immunity{Span: readSpan(v, last), Against: everything}
	}
	v.Allow("frames", "to")
	immunity := sim.Immunity{Span: readSpan(v.Get("frames"), last)}
	for _, name := range v.Get("to").Items() {
		immunity.Against |= sim.Strikes << name.Choice(threatNames...)
	}
	if immunity.Against == 0 {
		v.Get("to").Failf("missing; list some of %q", threatNames)
	}
	return immunity
}

// readCancels reads a list of names, which share the usual window, and of
// tables, which each have their own.
func readCancels(list tomlfile.Value, self int, moves []sim.Move) []sim.Cancel {
	m := &moves[self]
	window := sim.Span{From: 1, To: m.Frames}
	if active := m.Active(); active.From > 0 {
		window = sim.Span{From: active.From, To: min(active.To+cancelGrace, m.Frames)}
	}
	// A move that has no hitbox never makes contact.
	usual := sim.Cancel{Span: window, Whiff: len(m.Hits) == 0}
	var cancels []sim.Cancel
	var named uint64
	for _, v := range list.Items() {
		if !v.IsTable() {
			named |= readTargets(v, self, moves)
			continue
		}
		v.Allow("into", "frames", "whiff")
		cancel := usual
		for _, name := range v.Get("into").Items() {
			cancel.Into |= readTargets(name, self, moves)
		}
		if cancel.Into == 0 {
			v.Get("into").Failf("missing; list the moves or classes that can cancel this move")
		}
		if frames := v.Get("frames"); frames.Exists() {
			cancel.Span = readSpan(frames, m.Frames)
		}
		if whiff := v.Get("whiff"); whiff.Exists() {
			cancel.Whiff = whiff.Bool()
		}
		cancels = append(cancels, cancel)
	}
	if usual.Into = named; named != 0 {
		cancels = append(cancels, usual)
	}
	if len(cancels) > maxTrack {
		list.Failf("there can be at most %d cancel windows", maxTrack)
	}
	return cancels
}

// readTargets returns a bit for the named move, or for each other move of the named class.
func readTargets(v tomlfile.Value, self int, moves []sim.Move) uint64 {
	names := slices.Clone(classNames)
	for i := range moves {
		names = append(names, moves[i].ID)
	}
	choice := v.Choice(names...)
	if choice >= len(classNames) {
		return 1 << (choice - len(classNames))
	}
	var into uint64
	for i := range moves {
		if moves[i].Class == sim.Class(choice) && i != self {
			into |= 1 << i
		}
	}
	if into == 0 {
		v.Failf("the fighter has no other %s move", names[choice])
	}
	return into
}
