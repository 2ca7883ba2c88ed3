package local

import (
	"slices"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/play/match"
)

// owner is the fight.Owner of a match on this machine.
type owner struct {
	screens *Screens
	plan    Plan
	screen  *fight.Screen
}

func (*owner) GoesOnUnseen() bool { return false }
func (*owner) DrawOver(*ui.Batch) {}
func (*owner) News() string       { return "" }
func (*owner) Withdraw()          {}

func (o *owner) Set() *evening.Set { return o.plan.Set }

func (o *owner) PauseMenu() (string, []menu.Item) {
	return "Paused", slices.Concat([]menu.Item{{Label: "Start again", Do: o.again}}, o.reselect(), []menu.Item{o.leave()})
}

func (o *owner) Ended() []menu.Item {
	g, m := o.screens, o.screen.Match
	if g.Options().Frames > 0 {
		g.Verdict(m.Err())
		g.Shell.Quit()
		return nil
	}
	if o.plan.Choices != nil {
		return o.plan.Choices(m.Confirmed(), o.again)
	}
	if o.plan.Set != nil {
		o.plan.Set.Score(evening.Sides(m.Leaders()))
	}
	items := slices.Concat([]menu.Item{{Label: fight.Onward(o.plan.Set), Do: o.again}}, o.reselect())
	if recording := m.Result().Recording; recording != "" {
		items = append(items,
			menu.Item{Label: "Statistics", Do: func() { g.OpenCard(recording) }},
			menu.Item{Label: "Watch the replay", Do: func() { g.Watch(recording) }})
	}
	return append(items, o.leave())
}

func (o *owner) leave() menu.Item {
	return menu.Item{Label: "Title screen", Do: o.screens.Shell.ToTitle}
}

// again replaces the match with a new one between the same players.
func (o *owner) again() {
	next := o.plan
	next.Setup.Seed, next.Bots = o.screens.Seed(), nil
	for _, b := range o.plan.Bots {
		if b != nil {
			b = &match.Bot{Seed: b.Seed + 1, Level: b.Level}
		}
		next.Bots = append(next.Bots, b)
	}
	o.screens.Shell.Leave(o.screen)
	o.screens.Start(next)
}

// reselect returns the menu item that goes back to the select screen, if that
// is where the match came from.
func (o *owner) reselect() []menu.Item {
	sh := o.screens.Shell
	if s, ok := shell.Find[*selection.Screen](sh); ok {
		return []menu.Item{{Label: "Change fighters", Do: func() { sh.PopTo(s) }}}
	}
	return nil
}
