package app

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
)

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

// arenaPlan is what the arena screen sets. It lasts until the window closes.
// All but players are indexes in the tables above.
type arenaPlan struct {
	players              int
	holders              [sim.MaxPlayers]int
	lineUp, kos, minutes int
	picks                sim.Setup
}

// newArenaPlan returns one person against three CPUs, by sim.Brawl's rules.
func newArenaPlan(rules *sim.Rules) arenaPlan {
	usual := sim.Brawl(0, make([]sim.Player, sim.MaxPlayers)...)
	for slot := range usual.Players {
		usual.Players[slot].Character = uint8(slot % len(rules.Characters))
	}
	person := slices.IndexFunc(holders[:], func(h holder) bool { return h.device != 0 })
	cpu := slices.IndexFunc(holders[:], func(h holder) bool { return h.cpu && h.level == bot.Normal })
	return arenaPlan{
		players: sim.MaxPlayers, holders: [...]int{person, cpu, cpu, cpu}, picks: usual,
		kos: slices.Index(arenaKOs[:], usual.RoundsToWin), minutes: slices.Index(arenaMinutes[:], usual.RoundSeconds/60),
	}
}

func (p *arenaPlan) holder(slot int) holder { return holders[p.holders[slot]] }

func (p *arenaPlan) count(is func(holder) bool) (n int) {
	for slot := range p.players {
		if is(p.holder(slot)) {
			n++
		}
	}
	return n
}

func (p *arenaPlan) people() int { return p.count(func(h holder) bool { return h.device != 0 }) }

// problem says why the plan cannot be played.
func (p *arenaPlan) problem() error {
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

func (p *arenaPlan) teamsName() string {
	var teams [2][]string
	for slot, team := range lineUps[p.lineUp][:p.players] {
		if team == 0 {
			return "Free-for-all"
		}
		teams[team-1] = append(teams[team-1], strconv.Itoa(slot+1))
	}
	return strings.TrimSuffix(strings.Join(teams[0], "+")+"  vs  "+strings.Join(teams[1], "+"), "  vs  ")
}

func teamName(team uint8) string { return "Team " + string(rune('A'+(team-1)%26)) }

// arenaScreen sets up an arena match, here or online.
type arenaScreen struct {
	app  *App
	menu menu.Menu
}

func (a *App) openArena() { a.openArenaAt(a.request.Room, false) }

// openArenaAt says where a room would be opened, and whether one is the point.
func (a *App) openArenaAt(where match.Room, online bool) {
	p := &a.arena
	if online && p.count(holder.friend) == 0 {
		p.holders[1] = slices.IndexFunc(holders[:], holder.friend)
	}
	step := func(at *int, count int) func(int) { return func(by int) { *at = menu.Wrap(*at+by, count) } }
	items := []menu.Item{
		{Label: "Start", Do: func() { a.startArena(where) }, Disabled: func() bool { return p.problem() != nil }},
		{
			Label: "Players", Value: func() string { return strconv.Itoa(p.players) },
			Step: func(by int) { p.players = 2 + menu.Wrap(p.players-2+by, sim.MaxPlayers-1) },
		},
	}
	for slot := range sim.MaxPlayers {
		items = append(items, menu.Item{
			Label: playerLabel(slot), Help: "Keys, a gamepad, the CPU, or a friend who joins online.",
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
	a.push(&arenaScreen{a, menu.Menu{Items: items, Box: ui.Rect{X: 76, Y: 104, W: 470, H: 32}, Gap: 9, Lean: 0.1}})
}

func playerLabel(slot int) string { return "Player " + strconv.Itoa(slot+1) }

func (a *App) startArena(where match.Room) {
	p := &a.arena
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
		a.askWhere(where)
		return
	}
	stages, err := format.Stages(a.rules, p.players-len(format.Bots))
	if err != nil {
		a.complain("Cannot start", err)
		return
	}
	var b bout
	var sides []side
	for slot := range p.players {
		var cpu *match.Bot
		switch h := p.holder(slot); {
		case h.cpu:
			cpu = &match.Bot{Seed: uint64(a.seed()), Level: h.level}
			sides = append(sides, side{label: "CPU"})
		case p.people() == 1:
			b.seats, sides = append(b.seats, input.Alone), append(sides, side{label: "You"})
		default:
			b.seats, sides = append(b.seats, h.device), append(sides, side{label: playerLabel(slot), own: input.Navigator{Seat: h.device}})
		}
		b.bots = append(b.bots, cpu)
	}
	a.push(a.newModeSelect("Arena", stages, &p.picks, func(setup sim.Setup) {
		b.setup = setup
		a.startBout(b)
	}, sides))
}

func (s *arenaScreen) update() {
	if !s.app.wentBack() {
		s.app.work(&s.menu)
	}
}

func (s *arenaScreen) draw(b *ui.Batch) {
	a := s.app
	b.Backdrop(a.seconds)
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
	if err := a.arena.problem(); err != nil {
		b.Text(sentence(err), 44, 485, ui.Style{Face: ui.Bold, Size: 17, Colour: paint.Gold, Outline: true})
	}
	a.footer(b).use(s.menu.Focused()).add(backKey, "Back").help(s.menu.Focused().Help)
}
