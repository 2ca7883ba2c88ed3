package online

import (
	"cmp"
	"fmt"
	"time"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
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
	people := fight.People{Watching: r.party.Spectating(), Rejoined: r.party.CameBack()}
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
	return sh.Loading && (o.match.State().Frame == 0 || rejoining)
}

func (o fightOwner) PauseMenu() (string, []menu.Item) {
	return "The match goes on", []menu.Item{
		{Label: "Netcode view", Help: "Switch prediction and smoothing off, or show ghosts.", Do: o.room.shell.OpenNetcodeView},
		{Label: "Leave", Do: o.room.askToLeave},
	}
}

// Ended leaves a match that a peer cut short for the room to explain.
func (o fightOwner) Ended() []menu.Item {
	r, err := o.room, o.match.Err()
	limited := r.screens.Options().Frames > 0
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
	return r.fight != nil && r.party.Phase() == party.Finished && !r.party.Full() && r.party.News() != nil && !r.party.Spectating()
}

func (r *room) refreshResults() {
	if r.fight != nil {
		r.fight.SetChoices(r.resultChoices())
	}
}

func (r *room) resultChoices() []menu.Item {
	leave := menu.Item{Label: "Leave", Do: r.shell.ToTitle}
	switch why := r.party.Failure(); {
	case why != nil:
		items := r.remedies(why, func() { r.shell.Leave(r) })
		items = items[:min(len(items), 2)] // There is room for no more.
		for i := range items {
			items[i].Help = why.Advice()
		}
		return append(items, leave)
	case r.party.Spectating():
		return []menu.Item{{Label: "Keep watching", Do: func() {}}, leave}
	case r.seatIsEmptyAtResults():
		return []menu.Item{{Label: "Wait for another", Help: "The room stays open, with the same invite.", Do: r.party.BackToSelect}, leave}
	}
	return []menu.Item{
		{Label: "Rematch", Do: func() { r.party.SetReady(true) }},
		{Label: "Change fighters", Do: r.party.BackToSelect},
		leave,
	}
}

func (o fightOwner) Withdraw() { o.room.party.SetReady(false) }

func (o fightOwner) News() string { return o.room.rematchNews() }

func (r *room) rematchNews() string {
	switch {
	case r.party.Err() != nil:
		return shell.Sentence(r.party.Err())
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
