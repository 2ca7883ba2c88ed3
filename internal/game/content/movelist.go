package content

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// MoveData is a move's row in a frame-data table. The move is first active on
// frame Startup, and lasts Startup - 1 + Active + Recovery frames; one with no
// attack is all Recovery.
type MoveData struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Class    string   `json:"class"`
	Inputs   []string `json:"inputs"` // numpad notation; a motion with no button takes L, H or S
	Startup  int      `json:"startup"`
	Active   int      `json:"active"`
	Recovery int      `json:"recovery"`
	Damage   int      `json:"damage"` // of all its hits, before combo scaling
	// OnHit and OnBlock are the attacker's advantage if the last hit connects on
	// its first frame, or a shot at point-blank range. They are nil where there
	// is no one figure, as for a knockdown, a trap or a jumping attack.
	OnHit     *int     `json:"on_hit"`
	OnBlock   *int     `json:"on_block"`
	Knockdown bool     `json:"knockdown"`
	Notes     []string `json:"notes"` // such as "low" or "invincible 1-9"
}

// Advantage returns OnHit and OnBlock as players write them: "+2", "-7", "KD" or "-".
func (d *MoveData) Advantage() (onHit, onBlock string) {
	write := func(frames *int) string {
		switch {
		case frames == nil:
			return "-"
		case *frames > 0:
			return "+" + strconv.Itoa(*frames)
		}
		return strconv.Itoa(*frames)
	}
	if d.Knockdown {
		return "KD", write(d.OnBlock)
	}
	return write(d.OnHit), write(d.OnBlock)
}

// Spoken returns the move's inputs for a screen, which draws their digits as arrows.
func (d *MoveData) Spoken() string {
	inputs := slices.Clone(d.Inputs)
	for i := range inputs {
		inputs[i] = speak(inputs[i])
	}
	return strings.Join(inputs, " or ")
}

func speak(input string) string {
	if !strings.ContainsAny(input, buttonLetters) {
		input += "S" // or Light or Heavy
	}
	return strings.NewReplacer("j.", "air ", "5", "", "[", "hold ", "]", " ").Replace(input)
}

// SpokenShortest is Spoken for the simplest of them alone.
func (d *MoveData) SpokenShortest() string {
	return speak(slices.MinFunc(d.Inputs, func(a, b string) int { return len(speak(a)) - len(speak(b)) }))
}

// MoveList returns a row for each move of one of the rules' characters, in the
// order of its Moves. The rules must be valid.
func MoveList(rules *sim.Rules, character int) []MoveData {
	c := &rules.Characters[character]
	list := make([]MoveData, len(c.Moves))
	for i := range c.Moves {
		m := &c.Moves[i]
		frames, active := duration(rules, c, *m), m.Active()
		d := MoveData{
			ID: m.ID, Name: m.Name, Class: m.Class.String(), Inputs: inputsOf(c, i),
			Startup: int(active.From), Recovery: max(frames-int(active.To), 0), Notes: notes(c, m),
		}
		if active.From > 0 {
			d.Active = int(active.To-active.From) + 1
		}
		var last blow
		for _, b := range blows(&rules.Tuning, c, m) {
			d.Damage += b.times * int(b.impact.Damage)
			if b.frame >= last.frame {
				last = b
			}
		}
		d.Knockdown = last.throw || last.impact.Launch.Y > 0
		if last.timed && m.Stance != sim.Airborne {
			lead := last.frame + last.headStart - frames
			d.OnBlock = new(lead + int(last.impact.Blockstun))
			if !d.Knockdown {
				d.OnHit = new(lead + int(last.impact.Hitstun))
			}
		}
		list[i] = d
	}
	return list
}

// blow is a hit or a shot of a move.
type blow struct {
	impact       sim.Impact
	frame, times int
	headStart    int // frames of hitstop that only the target spends
	throw        bool
	timed        bool // it stuns, and lands on its frame
}

func blows(tuning *sim.Tuning, c *sim.Character, m *sim.Move) []blow {
	var list []blow
	for i, hit := range m.Hits {
		// Hits on the very same frames are the boxes of one blow.
		if !slices.ContainsFunc(m.Hits[:i], func(other sim.Hit) bool { return other.Span == hit.Span }) {
			throw := hit.Kind.IsThrow()
			list = append(list, blow{impact: hit.Impact, frame: int(hit.From), times: 1, throw: throw, timed: !throw})
		}
	}
	for _, fire := range m.Fires {
		shot := &c.Shots[fire.Shot]
		list = append(list, blow{
			impact: shot.Impact, frame: int(fire.Frame), times: int(shot.Hits),
			headStart: int(tuning.Hitstop[shot.Impact.Weight]), timed: shot.Arm == 0 && shot.Hits == 1 && !fire.Echo,
		})
	}
	return list
}

// duration returns how long a move keeps its fighter busy. For one that leaps
// that depends on the flight, so the sim plays it out.
func duration(rules *sim.Rules, c *sim.Character, m sim.Move) int {
	if !leaps(&m) || m.Stance == sim.Airborne {
		return int(m.Frames)
	}
	m.Hits, m.Fires = nil, nil
	alone := *c
	alone.Moves, alone.Commands = []sim.Move{m}, nil
	flat := sim.Stage{HalfWidth: units.of(maxReach), Spawns: usualSpawns()}
	trial := &sim.Rules{Version: rules.Version, Tuning: rules.Tuning, Characters: []sim.Character{alone}, Stages: []sim.Stage{flat}}
	s, err := sim.NewState(trial, sim.Duel(0, 0))
	if err != nil {
		panic(err) // the set-up is fixed, and fits these rules
	}
	f := &s.Fighters[0]
	s.Phase, f.Action, f.Stance, f.Frame = sim.Fight, sim.Attack, m.Stance, 0
	var scratch sim.Scratch
	for frames := 0; ; frames++ {
		if sim.Step(trial, s, []sim.Input{0, 0}, &scratch); f.Action.Free() || s.Phase != sim.Fight {
			return frames
		}
	}
}

// inputsOf writes a move's commands, with the three of a motion as one.
func inputsOf(c *sim.Character, move int) []string {
	air := c.Moves[move].Stance == sim.Airborne
	inputs := []string{}
	for _, command := range c.Commands {
		if int(command.Move) != move {
			continue
		}
		lacks := func(button sim.Input) bool {
			other := command
			other.Buttons = button
			return !slices.Contains(c.Commands, other)
		}
		if command.Motion != sim.NoMotion && slices.Contains(motionButtons, command.Buttons) && !slices.ContainsFunc(motionButtons, lacks) {
			command.Buttons = 0
		}
		if text := notation(command, air); !slices.Contains(inputs, text) {
			inputs = append(inputs, text)
		}
	}
	return inputs
}

func notes(c *sim.Character, m *sim.Move) []string {
	list := []string{}
	note := func(when bool, format string, args ...any) {
		if text := fmt.Sprintf(format, args...); when && !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	bars := units.of(int(m.Cost)).Scale(1, sim.MeterBar)
	note(m.Cost == sim.MeterBar, "1 bar")
	note(m.Cost != 0 && m.Cost != sim.MeterBar, "%.4s bars", bars)
	for _, hit := range m.Hits {
		note(hit.Kind != sim.Strike, "%v", hit.Kind)
		note(!hit.Kind.IsThrow() && hit.Impact.Guard != sim.Mid, "%v", hit.Impact.Guard)
	}
	for _, fire := range m.Fires {
		shot := &c.Shots[fire.Shot]
		note(fire.Echo, "from the afterimage")
		note(shot.Arm == 0 && !fire.Echo, "shot")
		note(shot.Arm > 0, "trap")
		note(shot.Impact.Guard != sim.Mid, "%v", shot.Impact.Guard)
	}
	for _, immunity := range m.Immune {
		var threats []string
		for bit, name := range threatNames {
			if immunity.Against&(sim.Strikes<<bit) != 0 {
				threats = append(threats, name)
			}
		}
		whole := immunity.Against&everything == everything
		note(whole, "invincible %d-%d", immunity.From, immunity.To)
		note(!whole, "dodges %s %d-%d", strings.Join(threats, " and "), immunity.From, immunity.To)
	}
	note(m.Swap > 0, "to the afterimage on %d", m.Swap)
	note(m.Armour.Hits > 0, "armour %d-%d", m.Armour.From, m.Armour.To)
	note(m.Stance == sim.Airborne && m.Landing > 0, "%d on landing", m.Landing)
	note(len(m.Cancels) > 0, "cancels")
	return list
}
