// Package arena is the screen that sets up an arena match. It hands the match
// on, to be played on this machine or in a room.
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
	// Host opens a room, for a plan with friends in it.
	Host func(match.Room)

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
// All but players are indexes in the tables above.
type plan struct {
	players              int
	holders              [sim.MaxPlayers]int
	lineUp, kos, minutes int
	picks                sim.Setup
}

// newPlan returns one person against three CPUs, by sim.Brawl's rules.
func newPlan(rules *sim.Rules) plan {
	usual := sim.Brawl(0, make([]sim.Player, sim.MaxPlayers)...)
	for slot := range usual.Players {
		usual.Players[slot].Character = uint8(slot % len(rules.Characters))
	}
	person := slices.IndexFunc(holders[:], func(h holder) bool { return h.device != 0 })
	cpu := slices.IndexFunc(holders[:], func(h holder) bool { return h.cpu && h.level == bot.Normal })
	return plan{
		players: sim.MaxPlayers, holders: [...]int{person, cpu, cpu, cpu}, picks: usual,
		kos: slices.Index(arenaKOs[:], usual.RoundsToWin), minutes: slices.Index(arenaMinutes[:], usual.RoundSeconds/60),
	}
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
	if p.people() != 1 || p.holder(0).device == 0 {
		return errors.New("online, you are player 1, and the others are friends or CPUs")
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

// Open shows the set-up. It is told where a room would be opened, and whether one is the point.
func (g *Screens) Open(where match.Room, online bool) {
	if g.plan == nil {
		g.plan = new(newPlan(g.Rules))
	}
	p := g.plan
	if online && p.count(holder.friend) == 0 {
		p.holders[1] = slices.IndexFunc(holders[:], holder.friend)
	}
	step := func(at *int, count int) func(int) { return func(by int) { *at = menu.Wrap(*at+by, count) } }
	items := []menu.Item{
		{Label: "Start", Do: func() { g.start(where) }, Disabled: func() bool { return p.problem() != nil }},
		{
			Label: "Players", Value: func() string { return strconv.Itoa(p.players) },
			Step: func(by int) { p.players = 2 + menu.Wrap(p.players-2+by, sim.MaxPlayers-1) },
		},
	}
	for slot := range sim.MaxPlayers {
		items = append(items, menu.Item{
			Label: fight.PlayerLabel(slot), Help: "Keys, a gamepad, the CPU, or a friend who joins online.",
			Value: func() string { return p.holder(slot).name }, Step: step(&p.holders[slot], len(holders)),
			Disabled: func() bool { return slot >= p.players },
		})
	}
	items = append(items,
		menu.Item{Label: "Teams", Help: "Team-mates share a score.", Value: p.teamsName, Step: step(&p.lineUp, len(lineUps))},
		menu.Item{Label: "KOs to win", Value: func() string { return strconv.Itoa(int(arenaKOs[p.kos])) }, Step: step(&p.kos, len(arenaKOs))},
		menu.Item{
			Label: "Time", Help: "When it runs out, the most KOs wins.", Step: step(&p.minutes, len(arenaMinutes)),
			Value: func() string { return fmt.Sprintf("%d:00", arenaMinutes[p.minutes]) },
		})
	g.Shell.Push(&setupScreen{g.Shell, p, menu.Menu{Items: items, Box: ui.Rect{X: 76, Y: 104, W: 470, H: 32}, Gap: 9, Lean: 0.1}})
}

func (g *Screens) start(where match.Room) {
	p := g.plan
	p.picks.RoundsToWin, p.picks.RoundSeconds = arenaKOs[p.kos], 60*arenaMinutes[p.minutes]
	for slot, team := range lineUps[p.lineUp] {
		p.picks.Players[slot].Team = team
	}
	format := match.Format{Mode: sim.ModeArena, Teams: slices.Clone(lineUps[p.lineUp][:p.players]), KOs: p.picks.RoundsToWin, Seconds: p.picks.RoundSeconds}
	for slot := range p.players {
		if h := p.holder(slot); h.cpu {
			format.Bots = append(format.Bots, match.CPU{Level: h.level, Fighter: p.picks.Players[slot].Character})
		}
	}
	if p.count(holder.friend) > 0 {
		where.Seats, where.Format = p.players-len(format.Bots), format
		g.Host(where)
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
	g.Shell.Push(g.Select.Local("Arena", stages, &p.picks, func(setup sim.Setup) {
		b.Setup = setup
		g.Local.Start(b)
	}, sides))
}

func (s *setupScreen) Update() {
	if !s.shell.WentBack() {
		s.shell.Work(&s.menu)
	}
}

func (s *setupScreen) Draw(b *ui.Batch) {
	sh := s.shell
	b.Backdrop(sh.Seconds)
	b.Heading("Arena")
	s.menu.Draw(b)
	b.Panel(ui.Rect{X: 590, Y: 112, W: 340, H: 356}, "How it plays", paint.Violet)
	y := 142.0
	for _, tip := range [...][2]string{
		{"Score KOs", "The fallen get up again. All of your fighter's moves work."},
		{"Get around", "Up in the air is a second jump. Down, down drops through a platform."},
		{"Grab weapons", "Walk over one. Hold Special to aim, and let go to fire."},
		{"Stay alive", "A shield sends shots back, and a medkit heals."},
	} {
		b.Text(tip[0], 612, y+8, ui.Style{Face: ui.Display, Size: 22, Colour: paint.Gold})
		b.Paragraph(tip[1], ui.Rect{X: 612, Y: y + 24, W: 300}, ui.Style{Size: 15})
		y += 78
	}
	if err := s.plan.problem(); err != nil {
		b.Text(shell.Sentence(err), 44, 485, ui.Style{Face: ui.Bold, Size: 17, Colour: paint.Gold, Outline: true})
	}
	sh.Footer(b).Use(s.menu.Focused()).Add(shell.BackKey, "Back").Help(s.menu.Focused().Help)
}
