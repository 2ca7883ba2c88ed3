package balance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// reaction is how many frames a strategy takes to see a jump or an attack.
const reaction = 16

// Strategy is a way to play that takes no thought: a routine on a loop, another for
// close range, and perhaps a set answer to a few things that anyone can see.
type Strategy struct {
	Character uint8
	Range     int32 // between the fighters' centres, within which Near is played
	Guards    bool  // blocks an attack that it has had time to see
	Routines  [occasions]Routine
}

// The occasions for a routine. Only the first must have one.
const (
	far = iota
	near
	onJump
	onTouch // its own move has hit or been blocked
	afterBlock
	onWakeup
	occasions
)

var occasionNames = [occasions]string{"", "near", "on a jump", "on contact", "after blocking", "on waking"}

// Routine is some beats, one after another.
type Routine []Beat

// Beat is some frames of the stick, buttons on the last of them, and a direction that
// is then held for a while. All are numpad digits.
type Beat struct {
	Path    string
	Buttons sim.Input
	Hold    uint8
	Frames  int
}

func (s *Strategy) String() string {
	var parts []string
	for occasion, routine := range s.Routines {
		var beats []string
		for _, b := range routine {
			path := strings.Replace(b.Path, strings.Repeat("1", sim.ChargeFrames), "[1]", 1)
			beats = append(beats, strings.TrimSpace(fmt.Sprintf("%s%s %d×%d", path, b.Buttons.Letters(), b.Hold, b.Frames)))
		}
		if name := occasionNames[occasion]; beats != nil {
			if occasion == near {
				name = fmt.Sprint("within ", s.Range)
			}
			parts = append(parts, strings.TrimSpace(name+" "+strings.Join(beats, ", ")))
		}
	}
	if s.Guards {
		parts = append(parts, "guards")
	}
	return strings.Join(parts, "; ")
}

func (r Routine) inputs() (inputs []sim.Input) {
	for _, b := range r {
		for i := range len(b.Path) {
			inputs = append(inputs, sim.FromNumpad(b.Path[i]-'0', 1))
		}
		if b.Path != "" {
			inputs[len(inputs)-1] |= b.Buttons
		}
		inputs = append(inputs, slices.Repeat([]sim.Input{sim.FromNumpad(b.Hold, 1)}, b.Frames)...)
	}
	return inputs
}

func (s *Strategy) player(slot int) Player {
	var routines [occasions][]sim.Input
	for occasion, routine := range s.Routines {
		routines[occasion] = routine.inputs()
	}
	var playing []sim.Input
	current, airborne := far, 0
	return func(state *sim.State) sim.Input {
		me, foe := &state.Fighters[slot], &state.Fighters[1-slot]
		if airborne++; foe.Stance != sim.Airborne {
			airborne = 0
		}
		distance, ending := (me.Pos.X - foe.Pos.X).Abs().Int(), int(me.Stun)-int(me.Frame) == 2
		arises := [occasions]bool{
			far:        len(playing) == 0,
			near:       distance <= s.Range && (len(playing) == 0 || current == far),
			onJump:     airborne >= reaction && distance < 200 && foe.Action != sim.Juggled && me.Action <= sim.Crouch && (current != onJump || len(playing) == 0),
			onTouch:    me.Action == sim.Attack && me.Hitstop == 2,
			afterBlock: me.Action == sim.Blockstun && ending,
			onWakeup:   me.Action == sim.Wakeup && ending,
		}
		for occasion, so := range arises {
			if so && routines[occasion] != nil {
				current, playing = occasion, routines[occasion]
			}
		}
		if s.Guards && current <= near && (foe.Action == sim.Attack && foe.Frame >= reaction && foe.Frame < reaction+12 || me.Action == sim.Blockstun) {
			return (sim.Left | sim.Down).Facing(me.Side)
		}
		in := playing[0]
		playing = playing[1:]
		return in.Facing(me.Heading())
	}
}

func press(c *sim.Character, move, frames int) Beat {
	command, direction := c.Quickest(move)
	if command == nil {
		return Beat{Hold: 5, Frames: frames}
	}
	path := command.Motion.Steps()
	return Beat{Path: path[:max(len(path)-1, 0)] + string('0'+direction), Buttons: command.Buttons, Hold: 5, Frames: frames}
}

// Obvious returns what a player tries first: each move tapped seven times a second, and
// each move made on walking into its reach, or on crouching until the opponent does, or jumps.
func Obvious(rules *sim.Rules, character uint8) (all []*Strategy) {
	c := &rules.Characters[character]
	for i, move := range c.Moves {
		tap := Routine{press(c, i, 8)}
		if move.Stance == sim.Airborne {
			tap = Routine{{Hold: 9, Frames: 28}, press(c, i, 16)}
		}
		all = append(all, &Strategy{Character: character, Routines: [occasions]Routine{far: tap}})
		if len(move.Hits) > 0 && move.Stance != sim.Airborne {
			for i, stick := range []uint8{6, 1} {
				routines := [occasions]Routine{far: {{Hold: stick, Frames: 1}}, near: tap}
				all = append(all, &Strategy{Character: character, Range: move.Hits[0].Box.Max.X.Int() + 28 + 25*int32(i), Routines: routines})
			}
			if move.Hits[0].Box.Max.Y > c.Bodies[sim.Standing].Hurtbox.Max.Y*9/10 {
				all = append(all, &Strategy{Character: character, Routines: [occasions]Routine{far: {{Hold: 1, Frames: 1}}, onJump: tap, afterBlock: {press(c, 0, 10)}}})
			}
		}
	}
	return all
}

// Vary returns a strategy with a change or two.
func (s *Strategy) Vary(rules *sim.Rules, random *rand.Rand) *Strategy {
	const mostBeats = 4
	c, next := &rules.Characters[s.Character], *s
	for range 1 + random.IntN(2) {
		occasion := [...]int{far, far, near, near, near, onJump, onTouch, afterBlock, onWakeup}[random.IntN(9)]
		r := slices.Clone(next.Routines[occasion])
		at := random.IntN(max(len(r), 1))
		switch change := random.IntN(12); {
		case change == 0:
			next.Guards = !next.Guards
		case change == 1 || occasion == near && next.Range == 0:
			next.Range = max(next.Range+random.Int32N(81)-40, 70)
		case len(r) == 0 || change < 4 && len(r) < mostBeats:
			r = slices.Insert(r, random.IntN(len(r)+1), anyBeat(c, random))
		case change < 6 && (len(r) > 1 || occasion != far):
			r = slices.Delete(r, at, at+1)
		case change < 8:
			r[at] = anyBeat(c, random)
		case change < 10:
			r[at].Frames = max(r[at].Frames+random.IntN(17)-8, 1)
		default:
			r[at].Hold = anyHold(random)
		}
		next.Routines[occasion] = r
	}
	return &next
}

func anyHold(random *rand.Rand) uint8 { return [...]uint8{1, 1, 4, 5, 6, 6, 7, 8, 9}[random.IntN(9)] }

func anyBeat(c *sim.Character, random *rand.Rand) Beat {
	b := Beat{Hold: anyHold(random), Frames: 1 + random.IntN(30)}
	switch kind := random.IntN(12); {
	case kind < 8:
		b = press(c, random.IntN(len(c.Moves)), b.Frames)
	case kind == 8:
		b.Path, b.Buttons = "5", sim.Backstep
	case kind == 9:
		b.Path = [...]string{"5656", "5454"}[random.IntN(2)]
	}
	return b
}
