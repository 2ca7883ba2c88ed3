package netplay

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
)

// game is Backstep as a party.Game.
type game struct {
	*ruleset
	options *Options
	owner   owner
	now     time.Time

	adopted bool // the rules are a hub's, and not those that we came with

	latest *fight
	// unreported are the matches that are under way, or whose files are being finished.
	unreported []*fight
}

// owner is the player's party, or the referee's room, in which a match is played.
type owner interface {
	// tick polls, and runs one frame.
	tick(now time.Time) (taken bool)
	quit()
	// began says how to record a match, and reported what came of that.
	began(f *fight) recorder.Config
	reported(f *fight, saved recorder.Saved)
	logf(format string, args ...any)
	logLines() []Line
}

// pick is a player's cursors. Only the stage of the first seat counts.
type pick struct{ fighter, colour, stage uint8 }

func (p pick) pack() uint16       { return uint16(p.fighter) | uint16(p.colour)<<6 | uint16(p.stage)<<8 }
func unpackPick(bits uint16) pick { return pick{uint8(bits) & 63, uint8(bits) >> 6, uint8(bits >> 8)} }

// stageAmong returns the pick's stage if it suits the room, and otherwise the first that does.
func (p pick) stageAmong(stages []uint8) uint8 {
	if len(stages) == 0 || slices.Contains(stages, p.stage) {
		return p.stage
	}
	return stages[0]
}

func encode[T match.Format | sim.Setup | *ruleset](value T) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // it holds only numbers and strings
	}
	return data
}

// config returns the part of a party's that follows from the options.
func (g *game) config() party.Config {
	o := g.options
	var picks protocol.Picks
	for local := range protocol.MaxCouch {
		picks = picks.With(local, pick{fighter: uint8((int(o.Fighter) + local) % len(o.Rules.Characters)), stage: o.Stage}.pack())
	}
	return party.Config{
		Title: "Backstep", Versions: ourVersions, Content: encode(g.ruleset), Name: o.Name, Couch: protocol.Couch(max(o.Couch, 1) - 1), Picks: picks,
		Frames: o.Frames, Delay: o.Delay, Timeout: o.Timeout, FrameTime: match.Frame, Unattended: o.Bot != nil, Random: o.World.Random,
		Mods: g, TakesMods: o.TakesMods,
	}
}

// readFormat also returns the stages that suit it.
func (g *game) readFormat(data json.RawMessage, seats int) (format match.Format, stages []uint8, err error) {
	switch {
	case json.Unmarshal(data, &format) != nil:
		return format, nil, errors.New("its format cannot be read")
	case seats < 2:
		return format, nil, errors.New("an online match needs two people")
	}
	stages, err = format.Stages(g.options.Rules, seats)
	return format, stages, err
}

func (g *game) CheckFormat(data json.RawMessage, seats int) error {
	_, _, err := g.readFormat(data, seats)
	return err
}

func (g *game) CheckPick(bits uint16) error {
	if p, rules := unpackPick(bits), g.options.Rules; int(p.fighter) >= len(rules.Characters) || int(p.stage) >= len(rules.Stages) {
		return errors.New("a fighter or a stage that does not exist")
	}
	return nil
}

func (g *game) Setup(data json.RawMessage, picks []uint16, seed uint32) json.RawMessage {
	format, stages, _ := g.readFormat(data, len(picks)) // it has been checked
	var fighters []uint8
	for _, bits := range picks {
		fighters = append(fighters, unpackPick(bits).fighter)
	}
	setup := format.Setup(unpackPick(picks[0]).stageAmong(stages), fighters)
	for seat, bits := range picks {
		setup.Players[seat].Colour = unpackPick(bits).colour
	}
	setup.Seed = seed
	format.Deal(g.options.Rules, &setup)
	return encode(setup)
}

func (g *game) NewMatch(start *protocol.Start, role party.Role, ours []int) (party.Match[sim.State, sim.Input], party.Opening[sim.State, sim.Input], error) {
	var (
		setup   sim.Setup
		opening party.Opening[sim.State, sim.Input]
	)
	format, stages, err := g.readFormat(start.Format, len(start.Seats))
	if err != nil {
		return nil, opening, err
	}
	if start.DropIn || json.Unmarshal(start.Setup, &setup) != nil || len(setup.Players) != len(start.Seats)+len(format.Bots) || !slices.Contains(stages, setup.Stage) {
		return nil, opening, errors.New("it does not suit the room")
	}
	first, err := sim.NewState(g.options.Rules, setup)
	if err != nil {
		return nil, opening, err
	}
	f := newFight(g, start, role, ours, setup, format.Bots)
	return f, f.opening(first), nil
}

// report gives each match's result, in order, once its files are finished or have had their time.
func (g *game) report() {
	for len(g.unreported) > 0 {
		f := g.unreported[0]
		if !f.Match.Over() || !f.Recorder.Finished() && g.now.Sub(f.endedAt) < recorder.DiskWait {
			return
		}
		g.unreported = slices.Delete(g.unreported, 0, 1)
		g.owner.reported(f, f.Report())
	}
}
