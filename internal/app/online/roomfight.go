package online

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
)

// rejoinHold is how long a player who has come back keeps the others waiting
// while the art loads. It runs from the player's hello, as does their countdown
// of 5 seconds or more.
const rejoinHold = 3 * time.Second

// fightOwner is the fight.Owner of a room's match.
type fightOwner struct {
	room  *room
	match *match.Match
}

func (r *room) newFight() *fight.Screen {
	m := r.party.Match()
	people := fight.People{Watching: m.Local() == 0}
	var ours []int
	for slot := range m.Setup().Players {
		if m.Local().Has(slot) {
			ours = append(ours, slot)
		}
	}
	if len(ours) > 0 && r.screens.Options().Bot == nil {
		people.Seats, people.Slots = r.devices(), ours
	}
	f := fight.New(r.shell, m, fightOwner{r, m}, people)
	if len(ours) == 1 {
		f.View.Names[ours[0]] = cmp.Or(m.Names()[ours[0]], "You")
	}
	return f
}

func (o fightOwner) GoesOnUnseen() bool { return !o.waitsForArt() }

// waitsForArt reports whether an online match is held behind the loading screen.
// One that has yet to start always is. One under way can be held only by a peer
// whose inputs it needs, and not for so long that the seat is lost.
func (o fightOwner) waitsForArt() bool {
	sh, r := o.room.shell, o.room
	rejoining := r.party.CameBack() && !r.party.Refereed() && sh.Now.Sub(r.party.GreetedAt()) < rejoinHold
	return sh.Loading && (o.match.State().Frame < sim.FrameRate/2 || rejoining)
}

func (o fightOwner) PauseMenu() (string, []menu.Item) {
	r := o.room
	items := []menu.Item{{Label: "Netcode view", Help: "Switch prediction and smoothing off, or show ghosts.", Do: r.shell.OpenNetcodeView}}
	return "The match goes on", slices.Concat(items, r.roomItems(), []menu.Item{{Label: "Leave", Do: r.askToLeave}})
}

// roomItems leads from any screen to what the room has besides its matches.
func (r *room) roomItems() []menu.Item {
	switch {
	case r.party.Group():
		return []menu.Item{{Label: "The room", Help: "The table, the queue and the chat.", Do: r.openGroupPage}}
	case r.party.Mods() != nil:
		return []menu.Item{r.modsItem()}
	}
	return nil
}

func (r *room) modsItem() menu.Item {
	return menu.Item{
		Label: "Keep the host's mods", Help: "Saves their fighters and stages as a file for --content.",
		Do: func() { r.shell.Export("Mods", "mods.zip", r.party.Mods()) },
	}
}

func (o fightOwner) Set() *evening.Set { return o.room.party.Set() }

// Ended leaves a match that a peer cut short for the room to explain.
func (o fightOwner) Ended() []menu.Item {
	r, err := o.room, o.match.Err()
	limited := r.screens.Options().Frames > 0 && !r.party.Group()
	if r.requested || limited {
		r.screens.Verdict(err)
	}
	switch {
	case limited:
		r.shell.Quit()
		return nil
	case !ranItsCourse(o.match) && r.party.Phase() == party.Ended:
		return nil
	}
	return r.resultChoices()
}

func (r *room) seatIsEmptyAtResults() bool {
	return r.fight != nil && r.party.Phase() == party.Finished && !r.party.Full() && r.party.News() != nil && !r.party.Spectating() && !r.party.Group()
}

// keepResultsFresh follows the hub's count of the match, which comes a moment after its end.
func (r *room) keepResultsFresh() {
	if scored := r.party.Scored(); scored != r.scored {
		if r.scored = scored; scored && (r.party.Group() || r.party.Evening().Rules.FirstTo > 1) {
			r.refreshResults()
		}
	}
}

func (r *room) refreshResults() {
	if r.fight != nil {
		r.fight.SetChoices(r.resultChoices())
	}
}

func (r *room) resultChoices() []menu.Item {
	leave, card := menu.Item{Label: "Leave", Do: r.shell.ToTitle}, r.cardItem()
	if r.party.Group() && r.party.Failure() == nil {
		leave.Do = r.askToLeave
	}
	switch why := r.party.Failure(); {
	case why != nil:
		items := r.remedies(why, func() { r.shell.Leave(r) })
		items = items[:min(len(items), 2)] // There is room for no more.
		for i := range items {
			items[i].Help = why.Advice()
		}
		return append(items, leave)
	case r.party.Group() && (r.party.Slot() < 0 || r.fight.Match.Local() == 0):
		return []menu.Item{{Label: "The room", Do: r.leaveResults}, card, leave}
	case r.party.Spectating():
		return []menu.Item{{Label: "Keep watching", Do: func() {}}, card, leave}
	case r.seatIsEmptyAtResults():
		return []menu.Item{{Label: "Wait for another", Help: "The room stays open, with the same invite.", Do: r.party.BackToSelect}, card, leave}
	}
	return []menu.Item{
		{Label: fight.Onward(r.party.Set()), Do: func() { r.party.SetReady(true) }},
		{Label: "Change fighters", Do: r.party.BackToSelect},
		card, leave,
	}
}

func (r *room) leaveResults() {
	r.party.BackToSelect()
	r.uncover()
}

// cardItem leads to the figures of the match, and from there to its replay.
func (r *room) cardItem() menu.Item {
	m := r.fight.Match
	return menu.Item{
		Label: "Statistics and replay", Disabled: func() bool { return m.Result().Recording == "" },
		Do: func() { r.screens.OpenCard(m.Result().Recording) },
	}
}

func (o fightOwner) Withdraw() { o.room.party.SetReady(false) }

func (o fightOwner) News() string { return o.room.rematchNews() }

func (r *room) rematchNews() string {
	switch {
	case r.party.Err() != nil:
		return shell.Sentence(r.party.Err())
	case r.party.Group() && r.party.Slot() < 0:
		return r.groupStatus()
	case r.party.News() != nil && !r.party.Full():
		return shell.Sentence(r.party.News())
	case r.party.Spectating():
		return "Waiting for the next match…"
	}
	keen := -1
	for slot := range r.party.Seats() {
		switch seat := r.party.Seat(slot); {
		case seat.Ours:
		case seat.Selecting:
			return r.name(slot) + " is changing fighters"
		case seat.Ready:
			keen = slot
		}
	}
	switch ready := r.count(func(seat netplay.Seat) bool { return seat.Ready }); {
	case ready > 1:
		return fmt.Sprintf("%d of %d want a rematch", ready, r.party.Seats())
	case keen >= 0:
		return r.name(keen) + " wants a rematch!"
	case ready == 1:
		return "Waiting for an answer…"
	}
	return ""
}

// DrawOver explains a match that has stopped for a silent peer.
func (o fightOwner) DrawOver(b *ui.Batch) {
	r := o.room
	r.drawAudience(b, 506)
	if countdown, counting := r.party.Countdown(); counting && r.showsCountdown() {
		b.Dim(0.45)
		b.Panel(ui.Rect{X: 280, Y: 170, W: 400, H: 180}, "Connection trouble", paint.Gold)
		b.Text(r.awaited(countdown), ui.Width/2, 206, ui.Style{Size: 17, Align: ui.Centre, Fit: 360})
		drawCountdown(b, countdown, 260)
	}
}
