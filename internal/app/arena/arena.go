// Package arena is the screen that sets up a match of the arena, or of any other
// mode for more than two. It hands the match on, to be played on this machine or
// in a room.
package arena

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/local"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
)

// Screens sets up arena matches.
type Screens struct {
	Shell  *shell.Shell
	Rules  *sim.Rules
	Seed   func() uint32
	Select *selection.Screens
	Local  *local.Screens
	// Host opens a room, for a plan with friends in it. The couch has each person here.
	Host func(format match.Format, seats int, couch ...input.Seat)

	plan *plan // nil before the first visit
}

// holder is who can hold a seat in the arena.
type holder struct {
	name   string
	device input.Seat // of a person at this machine
	cpu    bool
	level  bot.Level
}

func (h holder) friend() bool { return h.device == 0 && !h.cpu }

var (
	holders = [...]holder{
		{name: "Friend online"},
		{name: "CPU, easy", cpu: true, level: bot.Easy},
		{name: "CPU, normal", cpu: true, level: bot.Normal},
		{name: "CPU, hard", cpu: true, level: bot.Hard},
		{name: "CPU, master", cpu: true, level: bot.Master},
		{name: "Player 1's keys", device: input.FirstKeys},
		{name: "Player 2's keys", device: input.SecondKeys},
		{name: "Gamepad 1", device: input.FirstPad},
		{name: "Gamepad 2", device: input.FirstPad << 1},
		{name: "Gamepad 3", device: input.FirstPad << 2},
		{name: "Gamepad 4", device: input.FirstPad << 3},
	}
	lineUps      = [...][sim.MaxPlayers]uint8{{}, {1, 1, 2, 2}, {1, 2, 1, 2}, {1, 2, 2, 2}} // each slot's team
	arenaKOs     = [...]uint8{1, 3, 5, 10, 15, 25}
	arenaMinutes = [...]uint16{1, 2, 3, 5, 10, 15}
)

// plan is what the arena screen sets. It lasts until the window closes.
// holders, lineUp, kos and minutes are indexes in the tables above.
type plan struct {
	mode                 sim.Mode
	title                string // the mode's
	players              int
	holders              [sim.MaxPlayers]int
	lineUp, kos, minutes int
	picks                sim.Setup
}

// modes returns those that this screen offers.
func modes() sim.Modes {
	return slices.DeleteFunc(sim.ModesWith(0), func(mode sim.Mode) bool { return mode.Info().MaxPlayers <= 2 })
}

// newPlan returns one person against CPUs, in the first mode.
func newPlan(rules *sim.Rules) plan {
	person := slices.IndexFunc(holders[:], func(h holder) bool { return h.device != 0 })
	cpu := slices.IndexFunc(holders[:], func(h holder) bool { return h.cpu && h.level == bot.Normal })
	p := plan{holders: [...]int{person, cpu, cpu, cpu}}
	for slot := range sim.MaxPlayers {
		p.picks.Players = append(p.picks.Players, sim.Player{Character: uint8(slot % len(rules.Characters))})
	}
	p.setMode(modes()[0])
	return p
}

// setMode changes to a mode's usual match, with as many players as it takes.
func (p *plan) setMode(mode sim.Mode) {
	info := mode.Info()
	p.mode, p.title, p.players, p.lineUp = mode, mode.Title(), int(info.MaxPlayers), 0
	p.kos = max(slices.Index(arenaKOs[:], info.Usual.ToWin), 0)
	p.minutes = max(slices.Index(arenaMinutes[:], info.Usual.Seconds/60), 0)
}

// called is its name on a device that may have no keys.
func (h holder) called(devices *input.Devices) string {
	if h.device == input.FirstKeys && devices.Touch.InUse {
		return "Touch"
	}
	return h.name
}

func (p *plan) holder(slot int) holder { return holders[p.holders[slot]] }

func (p *plan) count(is func(holder) bool) (n int) {
	for slot := range p.players {
		if is(p.holder(slot)) {
			n++
		}
	}
	return n
}

func (p *plan) people() int { return p.count(func(h holder) bool { return h.device != 0 }) }

// problem says why the plan cannot be played.
func (p *plan) problem() error {
	teams := lineUps[p.lineUp][:p.players]
	if teams[0] != 0 && slices.Max(teams) == teams[0] {
		return errors.New("everyone is on the same team")
	}
	for slot := range p.players {
		if own := p.holder(slot); own.device != 0 && p.count(func(h holder) bool { return h == own }) > 1 {
			return fmt.Errorf("two players have %s", own.name)
		}
	}
	if p.count(holder.friend) == 0 {
		return nil
	}
	for slot := range max(p.people(), 1) {
		if p.holder(slot).device == 0 {
			return errors.New("online, the players at this machine come first, and then friends or CPUs")
		}
	}
	for slot := 1; slot < p.players; slot++ {
		if p.holder(slot).friend() && p.holder(slot-1).cpu {
			return errors.New("put the friends before the CPUs")
		}
	}
	return nil
}

func (p *plan) teamsName() string {
	var teams [2][]string
	for slot, team := range lineUps[p.lineUp][:p.players] {
		if team == 0 {
			return "Free-for-all"
		}
		teams[team-1] = append(teams[team-1], strconv.Itoa(slot+1))
	}
	return strings.TrimSuffix(strings.Join(teams[0], "+")+"  vs  "+strings.Join(teams[1], "+"), "  vs  ")
}

// setupScreen sets up an arena match, here or online.
type setupScreen struct {
	shell *shell.Shell
	plan  *plan
	menu  menu.Menu
}

// Open shows the set-up.
func (g *Screens) Open() {
	if g.plan == nil {
		g.plan = new(newPlan(g.Rules))
	}
	p := g.plan
	step := func(at *int, count int) func(int) { return func(by int) { *at = menu.Wrap(*at+by, count) } }
	lacks := func(feature sim.Feature) func() bool { return func() bool { return !p.mode.Has(feature) } }
	items := []menu.Item{
		{Label: "Start", Do: func() { g.start() }, Disabled: func() bool { return p.problem() != nil }},
		{
			Label: "Players", Value: func() string { return strconv.Itoa(p.players) },
			Step: func(by int) { p.players = 2 + menu.Wrap(p.players-2+by, int(p.mode.Info().MaxPlayers)-1) },
		},
	}
	if all := modes(); len(all) > 1 {
		items = slices.Insert(items, 1, menu.Item{
			Label: "Mode", Value: func() string { return p.title },
			Step: func(by int) { p.setMode(all[menu.Wrap(slices.Index(all, p.mode)+by, len(all))]) },
		})
	}
	for slot := range sim.MaxPlayers {
		items = append(items, menu.Item{
			Label: fight.PlayerLabel(slot), Help: "Keys, a gamepad, the CPU, or a friend who joins online.",
			Value: func() string { return p.holder(slot).called(&g.Shell.Devices) }, Step: step(&p.holders[slot], len(holders)),
			Disabled: func() bool { return slot >= p.players },
		})
	}
	items = append(items,
		menu.Item{Label: "Teams", Help: "Team-mates share a score.", Value: p.teamsName, Step: step(&p.lineUp, len(lineUps)), Disabled: lacks(sim.Teams)},
		menu.Item{
			Label: "KOs to win", Step: step(&p.kos, len(arenaKOs)), Disabled: lacks(sim.Respawns),
			Value: func() string { return strconv.Itoa(int(arenaKOs[p.kos])) },
		},
		menu.Item{
			Label: "Time", Help: "When it runs out, the most KOs wins.", Step: step(&p.minutes, len(arenaMinutes)), Disabled: lacks(sim.Respawns),
			Value: func() string { return fmt.Sprintf("%d:00", arenaMinutes[p.minutes]) },
		})
	const gap, room = 9, 369
	box := ui.Rect{X: 76, Y: 104, W: 470, H: room/float64(len(items)) - gap}
	g.Shell.Push(&setupScreen{g.Shell, p, menu.Menu{Items: items, Box: box, Gap: gap, Lean: 0.1}})
}

func (g *Screens) start() {
	p := g.plan
	format := match.Format{Mode: p.mode}
	if p.mode.Has(sim.Teams) {
		format.Teams = slices.Clone(lineUps[p.lineUp][:p.players])
	}
	if p.mode.Has(sim.Respawns) {
		format.KOs, format.Seconds = arenaKOs[p.kos], 60*arenaMinutes[p.minutes]
	}
	goal := format.Setup(0, nil)
	p.picks.RoundsToWin, p.picks.RoundSeconds = goal.RoundsToWin, goal.RoundSeconds
	for slot, team := range lineUps[p.lineUp] {
		p.picks.Players[slot].Team = team
	}
	for slot := range p.players {
		if h := p.holder(slot); h.cpu {
			format.Bots = append(format.Bots, match.CPU{Level: h.level, Fighter: p.picks.Players[slot].Character})
		}
	}
	if p.count(holder.friend) > 0 {
		var couch []input.Seat
		for slot := range p.people() {
			couch = append(couch, p.holder(slot).device)
		}
		g.Host(format, p.players-len(format.Bots), couch...)
		return
	}
	stages, err := format.Stages(g.Rules, p.players-len(format.Bots))
	if err != nil {
		g.Shell.Complain("Cannot start", err)
		return
	}
	var b local.Plan
	var sides []selection.Side
	for slot := range p.players {
		var cpu *match.Bot
		switch h := p.holder(slot); {
		case h.cpu:
			cpu = &match.Bot{Seed: uint64(g.Seed()), Level: h.level}
			sides = append(sides, selection.Side{Label: "CPU"})
		case p.people() == 1:
			b.Seats, sides = append(b.Seats, input.Alone), append(sides, selection.Side{Label: "You"})
		default:
			b.Seats, sides = append(b.Seats, h.device), append(sides, selection.Side{Label: fight.PlayerLabel(slot), Own: input.Navigator{Seat: h.device}})
		}
		b.Bots = append(b.Bots, cpu)
	}
	g.Shell.Push(g.Select.Local(p.title, stages, &p.picks, func(setup sim.Setup) {
		b.Setup = setup
		g.Local.Start(b)
	}, sides))
}

func (s *setupScreen) Update() {
	s.shell.WorkOrLeave(&s.menu)
}

// tips say how a mode plays, by what it has.
var tips = [...]struct {
	needs, unless sim.Feature
	title, text   string
}{
	{sim.Respawns, 0, "Score KOs", "The fallen get up again. All of your fighter's moves work."},
	{0, sim.Respawns, "Take rounds", "The last side standing takes the round."},
	{sim.Platforming, 0, "Get around", "Up in the air is a second jump. Down, down drops through a platform."},
	{sim.Weapons, 0, "Grab weapons", "Walk over one. Hold Special to aim, and let go to fire."},
	{sim.Weapons, 0, "Stay alive", "A shield sends shots back, and a medkit heals."},
}

func (s *setupScreen) Draw(b *ui.Batch) {
	sh := s.shell
	b.Backdrop(sh.Seconds)
	b.Heading(s.plan.title)
	s.menu.Draw(b)
	b.Panel(ui.Rect{X: 590, Y: 112, W: 340, H: 356}, "How it plays", paint.Violet)
	y := 142.0
	for _, tip := range tips {
		if !s.plan.mode.HasAll(tip.needs) || s.plan.mode.Has(tip.unless) {
			continue
		}
		b.Text(tip.title, 612, y+8, ui.Style{Face: ui.Display, Size: 22, Colour: paint.Gold})
		b.Paragraph(tip.text, ui.Rect{X: 612, Y: y + 24, W: 300}, ui.Style{Size: 15})
		y += 78
	}
	if err := s.plan.problem(); err != nil {
		b.Text(shell.Sentence(err), 44, 485, ui.Style{Face: ui.Bold, Size: 17, Colour: paint.Gold, Outline: true})
	}
	sh.Footer(b).Use(s.menu.Focused()).Add(shell.BackKey, "Back").Help(s.menu.Focused().Help)
}
