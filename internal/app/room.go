package app

import (
	"cmp"
	"fmt"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
)

// way is how the players of a room find each other.
type way uint8

const (
	byInvite way = iota
	byCode
	byQueue
	bySavedSeat
)

// room is an online party. It stays in the stack from the invite to the goodbye,
// and puts the screen for each phase on top of itself.
type room struct {
	app     *App
	party   *match.Party
	way     way
	where   match.Room // a host's
	replied bool       // a host by code has the reply
	// invite is the invite or offer that was joined or rejoined. A new room has none.
	invite string
	// requested says that the command line opened it, and wants to know how it ended.
	requested bool

	phase  match.Phase
	port   match.PortState
	match  *match.Match
	logged match.Line
	menu   menu.Menu
	text   [32]byte
}

func (a *App) enterBy(way way, party *match.Party, invite string) *room {
	r := &room{app: a, party: party, way: way, invite: invite, menu: menu.Menu{Box: ui.Rect{X: 320, Y: 362, W: 320, H: 34}, Gap: 10}}
	r.menu.Items, a.verdict = r.waitItems(), nil
	a.push(r)
	return r
}

func (r *room) askToLeave() {
	switch a := r.app; {
	case r.party.Spectating():
		a.toTitle()
	case r.party.Seats() > 2:
		a.confirm("Leave the room?", "You cannot come back.", "Leave", a.toTitle)
	default:
		a.confirm("Leave the room?", "This ends it for both of you.", "Leave", a.toTitle)
	}
}

func (r *room) close() {
	r.app.goodbyes = append(r.app.goodbyes, r.party.Close())
	r.copyLog()
}

func (r *room) run() {
	a := r.app
	r.party.Poll(a.now)
	r.copyLog()
	was, portWas := r.phase, r.port
	r.phase = r.party.Phase()
	r.port, _ = r.party.Port()
	if was == match.Connecting && r.phase != was || r.port == match.PortOpen && r.port != portWas {
		r.menu.Items, r.menu.At = r.waitItems(), 0
	}
	if r.way == byQueue && r.phase < match.Selecting && a.top() != screen(r) {
		a.badge = "Looking for an opponent…"
	}
	switch m := r.party.Match(); {
	case m != r.match && r.phase != match.Ended:
		r.match = m
		a.popTo(r)
		a.push(r.newFight())
	case r.phase == was:
	case r.phase == match.Selecting:
		a.popTo(r)
		a.push(a.newOnlineSelect(r))
		a.mixer.Play(audio.Ready)
	case r.phase == match.Ended && !r.showingResult():
		r.fail(r.party.Err())
	case r.phase == match.Ended && r.unattended():
		a.verdict = r.match.Err()
		a.popTo(nil)
	}
}

func (r *room) newFight() *fight {
	slot := r.party.Slot()
	var seats []input.Seat
	var slots []int
	if slot >= 0 && r.app.request.Options.Bot == nil {
		seats, slots = []input.Seat{input.Alone}, []int{slot}
	}
	f := r.app.newFight(r.match, seats)
	f.room, f.slots = r, slots
	if slot >= 0 {
		f.view.frame.Names[slot] = r.name(slot)
	}
	return f
}

// showingResult reports whether a match that ran its course is on the screen.
// Then the other player's leaving is no error, and the results say so.
func (r *room) showingResult() bool {
	f, ok := find[*fight](r.app)
	return ok && f.room == r && (f.match.Err() == nil || f.match.Result().Desync != nil)
}

// unattended reports whether a script is waiting for the window to close, with
// nobody there to dismiss a message.
func (r *room) unattended() bool {
	options := &r.app.request.Options
	return r.requested && (options.Bot != nil || options.Frames > 0)
}

// fail leaves the room and says why it ended.
func (r *room) fail(err error) {
	a := r.app
	a.leave(r)
	if err == nil {
		return
	}
	if r.requested {
		a.verdict = err
	}
	if r.unattended() {
		a.popTo(nil)
		return
	}
	title := "Disconnected"
	if r.party.Invite() == "" {
		title = "Cannot connect"
	}
	a.complain(title, err)
}

// copyLog brings the console up to date with the network log.
func (r *room) copyLog() {
	lines := r.party.Log().Lines()
	fresh := len(lines)
	for fresh > 0 && lines[fresh-1] != r.logged {
		fresh--
	}
	for _, line := range lines[fresh:] {
		r.app.logf("%s", line.Text)
		r.logged = line
	}
}

// name is what the screens call the player in a slot.
func (r *room) name(slot int) string {
	seat, unnamed := r.party.Seat(slot), playerLabel(slot)
	switch {
	case seat.Bot:
		unnamed = "CPU"
	case slot == r.party.Slot():
		unnamed = "You"
	case r.party.Seats() == 2 && !r.party.Spectating():
		unnamed = "Your rival"
	}
	return cmp.Or(seat.Name, unnamed)
}

// count returns how many of the people's seats are some way.
func (r *room) count(is func(match.Seat) bool) (n int) {
	for slot := range min(r.party.Seats(), sim.MaxPlayers) {
		if is(r.party.Seat(slot)) {
			n++
		}
	}
	return n
}

func (r *room) rematchNews() string {
	switch {
	case r.party.Phase() == match.Ended && r.party.Err() != nil:
		return sentence(r.party.Err())
	case r.party.Spectating():
		return "Waiting for the next match…"
	}
	keen := -1
	for slot := range r.party.Seats() {
		switch seat := r.party.Seat(slot); {
		case slot == r.party.Slot():
		case seat.Selecting:
			return r.name(slot) + " is changing fighters"
		case seat.Ready:
			keen = slot
		}
	}
	switch ready := r.count(func(seat match.Seat) bool { return seat.Ready }); {
	case ready > 1:
		return fmt.Sprintf("%d of %d want a rematch", ready, r.party.Seats())
	case keen >= 0:
		return r.name(keen) + " wants a rematch!"
	case ready == 1:
		return "Waiting for an answer…"
	}
	return ""
}
