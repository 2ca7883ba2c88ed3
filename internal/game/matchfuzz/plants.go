package matchfuzz

import (
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/rollback"
)

// Plant is a known bug. A case names its plant, so a name keeps its meaning.
//
// All but map-range must fail the same on every machine, so those that stand for chance
// or for hardware act it out: the map's order comes from a counter, the wall clock is
// the machine's virtual one, and the fused multiply is worked in a wider type.
type Plant struct {
	Name, About string

	step   func(*machine, *step)
	link   func() func(now time.Duration, from, to int, _ []byte) bool
	record func(sim.Input) sim.Input
}

// Plants returns them all.
func Plants() []Plant {
	return []Plant{
		{Name: "hidden-state", About: "a count of hits lives outside the snapshot", step: hiddenState},
		{Name: "shallow-copy", About: "snapshots share one list of shots", step: shallowCopy},
		{Name: "map-order", About: "fighters draw random numbers in a map's order", step: mapOrder},
		{Name: "map-range", About: "the same with a real map, so that its cases fail only by chance", step: mapRange},
		{Name: "wall-clock", About: "a hit's bonus is seeded from the time of day", step: wallClock},
		{Name: "fused-multiply", About: "air drag is a float multiply-add that only player 2's machine fuses", step: fusedMultiply},
		{Name: "slot-bias", About: "player 1 gains meter from a trade", step: slotBias},
		{Name: "side-bias", About: "friction shifts right, which rounds toward the left wall", step: sideBias},
		{Name: "ko-rollback", About: "a KO that was only a guess stays on the books", step: koRollback},
		{Name: "dropped-correction", About: "a deep rollback steps its first frame on the old guess", step: droppedCorrection},
		{Name: "overheal", About: "a Backstep gives back health, with no cap", step: overheal},
		{Name: "stuck-state", About: "a fighter who blocks a heavy blow never recovers", step: stuckState},
		{Name: "respawn-order", About: "the arena counts its respawns outside the snapshot", step: leakingOn(sim.EventRespawn, nil)},
		{Name: "counter-wrap", About: "the carry of a fighter's count of moves is kept outside it", step: leakingOn(sim.EventSwing, moveCountWraps)},
		{Name: "full-pool", About: "shots that do not fit in a pool are counted outside it", step: leakingOn(sim.EventShoot, poolIsFull)},
		{Name: "last-round", About: "the KO that ends the longest match is counted outside it", step: leakingOn(sim.EventKO, inLastOfMost)},
		{Name: "three-way", About: "a count leaks when a throw, a Backstep and crossfire coincide", step: threeWay},
		{Name: "wedged-link", About: "a link that goes quiet for a second never comes back", link: wedgedLink},
		{Name: "lossy-recording", About: "the recording has no room for the Backstep button", record: func(in sim.Input) sim.Input { return in &^ sim.Backstep }},
	}
}

// findPlant returns the zero Plant for no name.
func findPlant(name string) (Plant, error) {
	if name == "" {
		return Plant{}, nil
	}
	var names []string
	for _, plant := range Plants() {
		if strings.EqualFold(plant.Name, name) {
			return plant, nil
		}
		names = append(names, plant.Name)
	}
	return Plant{}, fmt.Errorf("there is no plant called %.40q; there are %s", name, strings.Join(names, ", "))
}

// maxWindow is the widest that a case can have.
const maxWindow = 32

// memory is what plants keep outside the state, as the bugs that they copy do.
type memory struct {
	hits    int16
	ranges  uint64
	koAt    int
	present int
	last    int
	guesses *[2 * maxWindow][sim.MaxPlayers]sim.Input
}

// happened yields the last step's events of one kind.
func (m *machine) happened(kind sim.EventKind) iter.Seq[sim.Event] {
	return func(yield func(sim.Event) bool) {
		for _, event := range m.scratch.Events() {
			if event.Kind == kind && !yield(event) {
				return
			}
		}
	}
}

func (s *step) reward(slot uint8, meter int16) {
	f := &s.Fighters[slot]
	f.Meter = min(f.Meter+meter, sim.MaxMeter)
}

func hiddenState(m *machine, s *step) {
	m.play(s)
	for range m.happened(sim.EventHit) {
		m.memory.hits = m.memory.hits%100 + 1
	}
	for hit := range m.happened(sim.EventHit) {
		s.reward(hit.Slot, m.memory.hits)
	}
}

func shallowCopy(m *machine, s *step) {
	if s.shots == nil {
		s.shots = new([sim.MaxPlayers][]sim.Entity)
	}
	for slot := range s.Slots() {
		copy(s.Entities(slot), s.shots[slot])
	}
	m.play(s)
	for slot := range s.Slots() {
		s.shots[slot] = append(s.shots[slot][:0], s.Entities(slot)...)
	}
}

func mapOrder(m *machine, s *step) {
	m.play(s)
	m.memory.ranges++
	first, drawn := int(rollback.ChainChecksum(m.memory.ranges, uint64(m.ID))%uint64(s.Players)), int16(0)
	for i := range s.Slots() {
		if slot := (first + i) % int(s.Players); s.Fighters[slot].Action == sim.Attack {
			drawn++
			s.reward(uint8(slot), drawn)
		}
	}
}

//determinism:ok it is the bug, planted
func mapRange(m *machine, s *step) {
	m.play(s)
	traders := map[uint8]bool{}
	for trade := range m.happened(sim.EventTrade) {
		traders[trade.Slot], traders[trade.Target] = true, true
	}
	for slot := range traders {
		s.Random = s.Random*31 + fixed.Rand(slot)
	}
}

// leak lets a count that no rollback restores reach the state.
func (m *machine) leak(s *step) {
	m.memory.ranges++
	s.Random += fixed.Rand(m.memory.ranges)
}

// leakingOn leaks when an event happens in a state that is so, or with nil in any.
func leakingOn(kind sim.EventKind, so func(*sim.State) bool) func(*machine, *step) {
	return func(m *machine, s *step) {
		m.play(s)
		for range m.happened(kind) {
			if so == nil || so(&s.State) {
				m.leak(s)
			}
		}
	}
}

func inLastOfMost(s *sim.State) bool { return s.Round == 2*sim.MaxRoundsToWin-1 }

func threeWay(m *machine, s *step) {
	const three = crossfire | rewinding | throwing
	m.play(s)
	if circumstancesOf(m.rules, &s.State)&three == three {
		m.leak(s)
	}
}

func wallClock(m *machine, s *step) {
	m.play(s)
	for hit := range m.happened(sim.EventHit) {
		s.reward(hit.Slot, int16(*m.Clock/(100*time.Millisecond)%10))
	}
}

//determinism:ok it is the bug, planted
func fusedMultiply(m *machine, s *step) {
	const drag, lift = float32(0.997), float32(700.3)
	m.play(s)
	for slot := range s.Slots() {
		f := &s.Fighters[slot]
		if f.Vel.Y == 0 {
			continue
		}
		// A conversion rounds, which keeps the compiler from fusing on its own.
		speed := float32(float32(f.Vel.Y)*drag) + lift
		if m.ID == 1 {
			speed = float32(float64(float32(f.Vel.Y))*float64(drag) + float64(lift))
		}
		f.Vel.Y = fixed.Num(speed)
	}
}

func slotBias(m *machine, s *step) {
	m.play(s)
	for range m.happened(sim.EventTrade) {
		s.reward(0, 50)
	}
}

func sideBias(m *machine, s *step) {
	m.play(s)
	for slot := range s.Slots() {
		f := &s.Fighters[slot]
		f.Slide -= f.Slide >> 4
	}
}

// koRollback remembers the first KO that it is shown, and is harmless until a
// rollback takes that KO away.
func koRollback(m *machine, s *step) {
	m.play(s)
	knockedOut := false
	for range m.happened(sim.EventKO) {
		knockedOut = true
	}
	switch {
	case knockedOut && s.pass == rollback.PassFirst:
		m.memory.koAt = s.frame
	case !knockedOut && s.frame == m.memory.koAt:
		s.Freeze = 10
	}
}

func droppedCorrection(m *machine, s *step) {
	memory := &m.memory
	if memory.guesses == nil {
		memory.guesses = new([len(memory.guesses)][sim.MaxPlayers]sim.Input)
	}
	guess := memory.guesses[s.frame%len(memory.guesses)][:len(s.inputs)]
	switch s.pass {
	case rollback.PassFirst:
		copy(guess, s.inputs)
		memory.present, memory.last = s.frame, s.frame
	case rollback.PassRollback:
		if s.frame <= memory.last && memory.present-s.frame >= 4 {
			s.inputs = guess
		}
		memory.last = s.frame
	}
	m.play(s)
}

func overheal(m *machine, s *step) {
	m.play(s)
	for backstep := range m.happened(sim.EventBackstep) {
		s.Fighters[backstep.Slot].Health += 30
	}
}

func stuckState(m *machine, s *step) {
	m.play(s)
	for slot := range s.Slots() {
		if f := &s.Fighters[slot]; f.Action == sim.Blockstun && f.Stun >= 14 {
			f.Frame = 1
		}
	}
}

func wedgedLink() func(now time.Duration, from, to int, _ []byte) bool {
	heardAt := map[[2]int]time.Duration{}
	return func(now time.Duration, from, to int, _ []byte) bool {
		if last := heardAt[[2]int{from, to}]; last != 0 && now-last > time.Second {
			return false
		}
		heardAt[[2]int{from, to}] = now
		return true
	}
}
