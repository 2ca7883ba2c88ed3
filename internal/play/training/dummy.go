package training

import (
	"math/rand/v2"
	"slices"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// Conduct is what the dummy does when nothing is happening to it.
type Conduct int

// The conducts. The CPU takes no other orders.
const (
	Stand Conduct = iota
	Crouch
	Jump
	Wander
	Playback
	EasyCPU
	NormalCPU
	HardCPU
	MasterCPU
)

// Block says which attacks the dummy blocks.
type Block int

// The ways to block.
const (
	BlockNothing Block = iota
	BlockAll
	BlockAfterHit // so a gap in a combo shows
	BlockAtRandom
)

// Break says which throws the dummy breaks.
type Break int

// The ways to meet a throw.
const (
	BreakNothing Break = iota
	BreakAll
	BreakAtRandom
)

// Occasion says when the dummy makes its reversal.
type Occasion int

// The occasions.
const (
	AfterAnything Occasion = iota
	OnWakeup
	AfterBlock
	AfterHit
)

// Names for each value of the orders.
var (
	ConductNames  = []string{"Stands", "Crouches", "Jumps", "Walks about", "Plays the tape", "CPU, easy", "CPU, normal", "CPU, hard", "CPU, master"}
	BlockNames    = []string{"Nothing", "Everything", "After first hit", "At random"}
	BreakNames    = []string{"Never", "Always", "At random"}
	OccasionNames = []string{"Every chance", "On wake-up", "After blocking", "After a hit"}
)

// Orders is how the dummy behaves.
type Orders struct {
	Conduct  Conduct
	Block    Block
	Break    Break
	Reversal int // index in Practice.Reversals; 0 is none
	Occasion Occasion
	Tape     int  // to record on and to play
	Shuffle  bool // play any recorded tape
}

// sight is what the dummy knows of the frame that it is choosing an input for.
type sight struct {
	exact bool      // the state is the one that will be stepped
	foe   sim.Input // with this input of the player's
	delay int       // otherwise, frames until its own input counts
}

// reversal is something to do on the first frame after a stun.
type reversal struct {
	name    string
	routine Routine
	lead    int // how many frames before that one the routine starts
	tape    bool
}

// waryFrames is how long the dummy goes on blocking after a first hit.
const waryFrames = 40

// dummy plays the other slot, by inputs alone.
type dummy struct {
	rules     *sim.Rules
	reversals []reversal
	bots      [bot.Master + 1]*bot.Bot
	random    rand.PCG
	trial     sim.State
	scratch   sim.Scratch

	playing, reversing Routine
	armed              bool // a stun has begun that it has not yet answered
	wary               int
	attack             uint16 // the player's Instance when the coin for "at random" was last tossed
	heads              bool
	stroll             sim.Input
	strollFrames       int
}

func (d *dummy) learn(rules *sim.Rules, character uint8) {
	d.rules = rules
	for level := range d.bots {
		d.bots[level] = bot.New(rules, Other, d.random.Uint64(), bot.Level(level))
	}
	d.reversals = []reversal{{name: "None"}}
	c := &rules.Characters[character]
	for _, class := range [...]sim.Class{sim.ClassSpecial, sim.ClassSuper, sim.ClassNormal} {
		for i := range c.Moves {
			if m, r := &c.Moves[i], Spell(c, i); m.Class == class && m.Stance != sim.Airborne && r != nil {
				d.reversals = append(d.reversals, reversal{name: m.Name, routine: r, lead: len(r) - 1})
			}
		}
	}
	d.reversals = append(d.reversals,
		reversal{name: "The tape", tape: true},
		reversal{name: "Back dash", routine: Routine{0, sim.Left, 0, sim.Left}, lead: 3},
		reversal{name: "Escape", routine: Routine{sim.Backstep}, lead: 2},
		reversal{name: "Jump", routine: Routine{sim.Up, sim.Up}})
}

func (d *dummy) forget() { d.playing, d.reversing, d.armed, d.wary = nil, nil, false, 0 }

func (d *dummy) roll(sides int) int { return int(d.random.Uint64() % uint64(sides)) }

func (d *dummy) input(s *sim.State, orders *Orders, tapes *Tapes, sees sight) sim.Input {
	if orders.Conduct >= EasyCPU {
		return d.bots[orders.Conduct-EasyCPU].Input(s)
	}
	me, foe := &s.Fighters[Other], &s.Fighters[You]
	if foe.Instance != d.attack {
		d.attack, d.heads = foe.Instance, d.roll(2) == 0
	}
	if me.Combo > 0 || me.Action == sim.Blockstun || me.Action == sim.Wakeup {
		d.wary = waryFrames
	} else if d.wary > 0 && s.Freeze == 0 {
		d.wary--
	}

	want := d.conduct(orders, tapes)
	d.timeReversal(s, orders, tapes, sees.delay)
	scripted := len(d.reversing) > 0 || len(d.playing) > 0
	if len(d.reversing) > 0 {
		want = d.reversing.Next()
	}
	want = want.Facing(me.Side)

	switch {
	case me.Action == sim.Thrown && (orders.Break == BreakAll || orders.Break == BreakAtRandom && d.heads):
		return sim.Throw &^ me.Control.Held
	case orders.Block == BlockNothing, orders.Block == BlockAfterHit && d.wary == 0,
		orders.Block == BlockAtRandom && !d.heads && me.Action != sim.Blockstun:
		return want
	case sees.exact:
		return d.foresee(s, sees.foe, want)
	case scripted || want&sim.Buttons != 0:
		return want
	}
	return d.guess(s)
}

func (d *dummy) conduct(orders *Orders, tapes *Tapes) sim.Input {
	switch orders.Conduct {
	case Crouch:
		return sim.Down
	case Jump:
		return sim.Up
	case Wander:
		if d.strollFrames--; d.strollFrames <= 0 {
			strolls := [...]sim.Input{sim.Left, sim.Left, sim.Left, sim.Right, sim.Right, sim.Right, sim.Down, sim.Up}
			d.stroll, d.strollFrames = strolls[d.roll(len(strolls))], 12+d.roll(20)
		}
		return d.stroll
	case Playback:
		if len(d.playing) == 0 {
			d.playing = d.pickTape(orders, tapes)
		}
		return d.playing.Next()
	}
	return 0
}

func (d *dummy) pickTape(orders *Orders, tapes *Tapes) Routine {
	if !orders.Shuffle {
		return tapes.Tape(orders.Tape)
	}
	var picked Routine
	for tape, made := 0, 0; tape < TapeCount; tape++ {
		if r := tapes.Tape(tape); len(r) > 0 {
			if made++; d.roll(made) == 0 {
				picked = r
			}
		}
	}
	return picked
}

// timeReversal starts the reversal so that it comes out on the first frame that it can.
func (d *dummy) timeReversal(s *sim.State, orders *Orders, tapes *Tapes, delay int) {
	me, r := &s.Fighters[Other], &d.reversals[orders.Reversal]
	stun := [...]sim.Action{OnWakeup: sim.Wakeup, AfterBlock: sim.Blockstun, AfterHit: sim.Hitstun}
	occasion := Occasion(slices.Index(stun[OnWakeup:], me.Action) + 1)
	switch {
	case orders.Reversal == 0 || occasion == AfterAnything || orders.Occasion != AfterAnything && orders.Occasion != occasion:
		d.armed = false
	case me.Hitstop > 0 || s.Freeze > 0 || me.Frame == 1 || int(me.Stun)-int(me.Frame) > r.lead+delay:
		d.armed, d.reversing = true, nil
	case d.armed:
		if d.armed, d.reversing = false, r.routine; r.tape {
			d.reversing = d.pickTape(orders, tapes)
		}
	}
}

// foresee tries the coming step, and guards only on a frame where it would be
// hit. So it blocks anything that can be blocked, and never backs out of range.
func (d *dummy) foresee(s *sim.State, foe, want sim.Input) sim.Input {
	back, height := sim.Left.Facing(s.Fighters[Other].Side), want&sim.Down
	for _, in := range [...]sim.Input{want, back | height, back | height ^ sim.Down, back.Mirror() | height, back.Mirror() | height ^ sim.Down} {
		s.CopyTo(&d.trial)
		sim.Step(d.rules, &d.trial, []sim.Input{foe, in}, &d.scratch)
		if !slices.ContainsFunc(d.scratch.Events(), func(e sim.Event) bool { return e.Kind == sim.EventHit && e.Target == Other }) {
			return in
		}
	}
	return want
}

// guess blocks as a person on a late link has to: low, until it sees a reason to stand.
func (d *dummy) guess(s *sim.State) sim.Input {
	foe := &s.Fighters[You]
	high := foe.Stance == sim.Airborne
	if foe.Action == sim.Attack {
		high = high || slices.ContainsFunc(d.rules.Characters[foe.Character].Moves[foe.Move].Hits, func(h sim.Hit) bool { return h.Impact.Guard == sim.Overhead })
	}
	back := sim.Left.Facing(s.Fighters[Other].Side)
	if high {
		return back
	}
	return back | sim.Down
}
