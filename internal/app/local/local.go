// Package local starts matches that are played on this machine alone, and
// supplies their menus. It opens no room.
package local

import (
	"cmp"
	"slices"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/house"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
)

// Screens starts matches on this machine.
type Screens struct {
	Shell   *shell.Shell
	Select  *selection.Screens
	Options func() match.Options
	Seed    func() uint32
	// Verdict is told how a match ended, for the command line.
	Verdict func(error)
	// OpenCard shows the statistics of a recording, and Watch plays it.
	OpenCard, Watch func(path string)

	house house.Rules // of the duels that are started from the menus
}

// LevelNames are how well the CPU plays.
var LevelNames = [...]string{bot.Easy: "Easy", bot.Normal: "Normal", bot.Hard: "Hard", bot.Master: "Master"}

// Plan is a match to be played.
type Plan struct {
	Rules *sim.Rules // nil for the usual ones
	Setup sim.Setup
	Bots  []*match.Bot // by slot; nil where a person plays
	Seats []input.Seat // of the people, in the order of their slots
	// Format, if it says so, deals the fighters. Set, if there is one, keeps the score.
	Format match.Format
	Set    *evening.Set
	// Began, if set, is told each time that the match starts.
	Began func()
	// Choices, if set, gives the results screen's menu in place of the usual
	// one. It is called once, as the match ends; again plays it once more.
	Choices func(final *sim.State, again func()) []menu.Item
}

// PlayCPU asks for a level and the fighters, and starts a duel.
func (g *Screens) PlayCPU() { g.askLevel(g.playCPU) }

// askLevel has the player choose how well the CPU plays.
func (g *Screens) askLevel(then func(bot.Level)) {
	sh := g.Shell
	item := func(level bot.Level, help string) menu.Item {
		return menu.Item{Label: LevelNames[level], Help: help, Do: sh.Instead(func() { then(level) })}
	}
	d := sh.NewDialog("CPU level", "",
		item(bot.Easy, "For learning the buttons."),
		item(bot.Normal, "A fair fight."),
		item(bot.Hard, "It punishes mistakes, and habits."),
		item(bot.Master, "As quick as a person can be, and it never slips."))
	d.Menu.At = 1
	sh.Push(d)
}

func (g *Screens) playCPU(level bot.Level) {
	g.duel("Versus CPU", func() Plan {
		return Plan{Bots: []*match.Bot{nil, {Seed: uint64(g.Seed()), Level: level}}, Seats: []input.Seat{input.Alone}}
	}, selection.Side{Label: "You"}, selection.Side{Label: "CPU"})
}

// PlayShared starts a duel between two people, unless the second would have nothing to hold.
func (g *Screens) PlayShared() {
	sh := g.Shell
	if !sh.Devices.Touch.InUse || sh.Devices.Pads[0].Plugged {
		g.playShared()
		return
	}
	sh.Push(sh.NewDialog("One more controller", "The screen has room for one player. The other needs a gamepad or a keyboard: connect it, and press a button. Or send them an invite from Play online.",
		menu.Item{Label: "Back", Do: sh.Pop}, menu.Item{Label: "It is connected", Do: sh.Instead(g.playShared)}))
}

func (g *Screens) playShared() {
	seats := input.Shared()
	g.duel("Two players", func() Plan { return Plan{Seats: seats[:]} },
		selection.Side{Label: "Player 1", Own: input.Navigator{Seat: seats[0]}}, selection.Side{Label: "Player 2", Own: input.Navigator{Seat: seats[1]}})
}

// duel opens a select screen, whose matches share one score and are played by the house rules.
func (g *Screens) duel(title string, players func() Plan, sides ...selection.Side) {
	set := newSet(2, g.house.FirstTo)
	s := g.Select.Duel(title, func(setup sim.Setup) {
		plan, goal := players(), g.house.Format.Setup(0, nil)
		setup.RoundsToWin, setup.RoundSeconds = goal.RoundsToWin, goal.RoundSeconds
		plan.Setup, plan.Format, plan.Set = setup, g.house.Format, set
		g.Start(plan)
	}, sides...)
	use := func(rules house.Rules) {
		g.house, *set = rules, *newSet(2, rules.FirstTo)
		s.Dealt, s.Notes = rules.Format.Random, rules.Lines()
	}
	use(g.house)
	s.OpenRules = func() { house.Open(g.Shell, g.house, house.Form{Title: "House rules", Verb: "Keep", Done: use}) }
	g.Shell.Push(s)
}

func newSet(players, firstTo int) *evening.Set {
	return &evening.Set{Names: make([]string, players), FirstTo: firstTo}
}

// PlayRequested starts the match that the command line asked for.
func (g *Screens) PlayRequested(request launch.Request) error {
	b, pads := Plan{Setup: request.Setup, Format: request.Room.Format, Set: newSet(len(request.Players), request.Room.House.FirstTo)}, 0
	for _, player := range request.Players {
		b.Bots = append(b.Bots, player.Bot)
		switch {
		case player.Bot != nil:
		case player.Device == launch.Pad:
			b.Seats = append(b.Seats, input.FirstPad<<pads)
			pads++
		case player.Device == launch.Keys2:
			b.Seats = append(b.Seats, input.SecondKeys)
		default:
			b.Seats = append(b.Seats, input.FirstKeys)
		}
	}
	if len(b.Seats) == 1 {
		b.Seats[0] = input.Alone
		g.Shell.Devices.PadInUse = pads > 0
	}
	return g.start(b)
}

// Start puts a local match on the stack, or says why it cannot be played.
func (g *Screens) Start(b Plan) {
	if err := g.start(b); err != nil {
		g.Shell.Complain("Cannot start", err)
	}
}

func (g *Screens) start(b Plan) error {
	if b.Set != nil && b.Set.Over() {
		*b.Set = *newSet(len(b.Set.Names), b.Set.FirstTo)
	}
	b.Setup.Players = slices.Clone(b.Setup.Players)
	options := g.Options()
	options.Rules = cmp.Or(b.Rules, options.Rules)
	b.Format.Deal(options.Rules, &b.Setup)
	m, err := match.NewLocal(options, b.Setup, b.Bots)
	if err != nil {
		return err
	}
	if b.Began != nil {
		b.Began()
	}
	people := fight.People{Seats: b.Seats}
	for slot := range b.Setup.Players {
		if slot >= len(b.Bots) || b.Bots[slot] == nil {
			people.Slots = append(people.Slots, slot)
		}
	}
	o := &owner{screens: g, plan: b}
	o.screen = fight.New(g.Shell, m, o, people)
	if len(people.Slots) == 1 {
		o.screen.View.Names[people.Slots[0]] = "You"
	}
	g.Verdict(nil)
	g.Shell.Push(o.screen)
	return nil
}
