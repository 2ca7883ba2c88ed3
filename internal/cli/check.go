package cli

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/report"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

type checkCommand struct {
	Files []string `arg:"" name:"file" help:"Fighter, stage, settings or progress files."`
}

// checked is what was understood of one file.
type checked struct {
	File  string             `json:"file"`
	OK    bool               `json:"ok"`
	Error string             `json:"error,omitzero"`
	Kind  string             `json:"kind,omitzero"` // fighter, stage, settings or progress
	ID    string             `json:"id,omitzero"`
	Facts []fact             `json:"facts,omitzero"`
	Moves []content.MoveData `json:"moves,omitzero"`
}

// fact is for a person to read, so no program should depend on its words.
type fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (c *checkCommand) Run(env *Env) error {
	var failure error
	for _, path := range c.Files {
		result := checked{File: path, OK: true}
		if err := result.read(); err != nil {
			result = checked{File: path, Error: err.Error()}
			failure = exitStatus(env.fail(err))
		}
		if err := result.print(env); err != nil {
			return err
		}
	}
	return failure
}

func (c *checked) print(env *Env) error {
	if env.json {
		return printJSON(env, c)
	}
	if !c.OK {
		return nil
	}
	text := fmt.Sprintf("%s: %s, %s\n", report.Safe(c.File), report.Good.Paint("ok"), strings.TrimSpace(c.Kind+" "+c.ID))
	var rows [][]string
	for _, f := range c.Facts {
		rows = append(rows, []string{report.Faint.Paint(f.Name), report.Safe(f.Value)})
	}
	text += report.Table("  ", rows)
	if c.Moves != nil {
		text += "\n" + frameTable(c.Moves)
	}
	return report.Print(env.Stdout, text)
}

func (c *checked) fact(name, format string, args ...any) {
	c.Facts = append(c.Facts, fact{name, fmt.Sprintf(format, args...)})
}

func (c *checked) read() error {
	root, err := tomlfile.Read(c.File)
	if err != nil {
		return err
	}
	if len(root.Entries()) == 0 {
		return &tomlfile.Error{File: c.File, Cause: "the file has no keys, so it is not a fighter, a stage or settings"}
	}
	if !content.Describes(root) {
		if settings.IsProgress(c.File, root) {
			return c.readProgress()
		}
		return c.readSettings()
	}
	file, err := content.Compile(root)
	if err != nil {
		return err
	}
	rules := file.Rules()
	if file.Fighter != nil {
		c.describeFighter(rules, slices.IndexFunc(rules.Characters, func(f sim.Character) bool { return f.ID == file.Fighter.ID }))
	} else {
		c.describeStage(file.Stage)
	}
	c.fact("rules", "%016x with the other built-in files", rules.Hash())
	return nil
}

func (c *checked) describeFighter(rules *sim.Rules, index int) {
	f := &rules.Characters[index]
	c.Kind, c.ID, c.Moves = "fighter", f.ID, content.MoveList(rules, index)
	speed := func(perFrame fixed.Num) string {
		return strconv.FormatFloat(float64(perFrame)*sim.FrameRate/float64(fixed.One), 'g', 5, 64)
	}
	body := f.Bodies[sim.Standing].Hurtbox
	size := body.Max.Sub(body.Min)
	c.fact("name", "%s", f.Name)
	c.fact("health", "%d", f.Health)
	c.fact("size", "%v tall, %v wide", size.Y, size.X)
	c.fact("walk", "%s forward, %s back", speed(f.Walk), speed(f.WalkBack))
	c.fact("dash", "%s for %d frames, back %s for %d", speed(f.Dash.Speed), f.Dash.Frames, speed(f.BackDash.Speed), f.BackDash.Frames)
	c.fact("jump", "%s forward, %s up", speed(f.Jump.X), speed(f.Jump.Y))
}

func (c *checked) describeStage(stage *sim.Stage) {
	c.Kind, c.ID = "stage", stage.ID
	c.fact("name", "%s", stage.Name)
	c.fact("mode", "%v", stage.Mode)
	c.fact("width", "%v", 2*stage.HalfWidth)
	if stage.Mode.Has(sim.Platforming) {
		c.fact("height", "%v", stage.Height)
	}
	for i, wall := range stage.Walls {
		c.fact(fmt.Sprint("wall ", i+1), "from [%v, %v] to [%v, %v]", wall.Min.X, wall.Min.Y, wall.Max.X, wall.Max.Y)
	}
	for i, pad := range stage.Pads {
		c.fact(fmt.Sprint("pad ", i+1), "[±%v, %v]", pad.X, pad.Y)
	}
	for i, spawn := range stage.Spawns {
		c.fact(fmt.Sprint("spawn ", i+1), "[%v, %v]", spawn.X, spawn.Y)
	}
	for i, platform := range stage.Platforms {
		c.fact(fmt.Sprint("platform ", i+1), "from %v to %v, %v high", platform.Left, platform.Right, platform.Top)
	}
}

func (c *checked) readSettings() error {
	s, err := settings.Read(c.File)
	if err != nil {
		return err
	}
	c.Kind = "settings"
	delay := strconv.Itoa(s.Delay)
	if s.Delay == settings.AutoDelay {
		delay = "auto"
	}
	c.fact("name", "%s", s.Name)
	c.fact("server", "%s", s.Server)
	c.fact("delay", "%s", delay)
	c.fact("timeout", "%d", s.Timeout)
	c.fact("relay_only", "%t", s.RelayOnly)
	c.fact("host_here", "%t", s.HostHere)
	c.fact("hide_invite", "%t", s.HideInvite)
	c.fact("max_ping", "%d", s.MaxPing)
	c.fact("chat", "%v", s.Chat)
	c.fact("fullscreen", "%t", s.Fullscreen)
	c.fact("reduce_shake", "%t", s.ReduceShake)
	c.fact("reduce_flashing", "%t", s.ReduceFlashing)
	c.fact("hide_keys", "%t", s.HideKeys)
	c.fact("volume", "master %d, music %d, effects %d", s.Volume.Master, s.Volume.Music, s.Volume.Effects)
	for action := range input.ActionCount {
		b := &s.Bindings
		c.fact(strings.ToLower(action.String()), "keys %v, keys2 %v, pad %v", b.Keys[0][action], b.Keys[1][action], b.Pad[action])
	}
	return nil
}

func (c *checked) readProgress() error {
	p, err := settings.ReadProgress(c.File)
	if err != nil {
		return err
	}
	c.Kind = "progress"
	c.fact("tutorial_done", "%t", p.TutorialDone)
	for _, level := range slices.Sorted(maps.Keys(p.Ladders)) {
		l := p.Ladders[level]
		c.fact("ladder", "%s: fighter %q, rung %d, continues %d, cleared %v", level, l.Fighter, l.Rung, l.Continues, l.Cleared)
	}
	for _, fighter := range slices.Sorted(maps.Keys(p.Trials)) {
		c.fact("trials", "%s: %d passed", fighter, len(p.Trials[fighter]))
	}
	return nil
}
