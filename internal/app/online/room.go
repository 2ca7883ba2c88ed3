package online

import (
	"cmp"
	"errors"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/runner"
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
	screens *Screens
	shell   *shell.Shell
	party   *netplay.Party
	way     way
	where   netplay.Room // a host's
	replied bool         // a host by code has the reply
	// invite is the invite or offer that was joined or rejoined. A new room has none.
	invite string
	// requested says that the command line opened it, and wants to know how it ended.
	requested bool

	since float64
	phase party.Phase
	port  runner.PortState
	match *match.Match
	menu  menu.Menu
	text  [32]byte
}

func (g *Screens) enterBy(way way, party *netplay.Party, invite string) *room {
	r := &room{screens: g, shell: g.Shell, since: g.Shell.Seconds, party: party, way: way, invite: invite, menu: menu.Menu{Box: ui.Rect{X: 320, Y: 362, W: 320, H: 34}, Gap: 10}}
	r.menu.Items = r.waitItems()
	g.Verdict(nil)
	g.Shell.Push(r)
	return r
}

func (r *room) askToLeave() {
	switch sh := r.shell; {
	case r.party.Spectating():
		sh.ToTitle()
	case r.party.Seats() > 2:
		sh.Confirm("Leave the room?", "You cannot come back.", "Leave", sh.ToTitle)
	default:
		sh.Confirm("Leave the room?", "This ends it for both of you.", "Leave", sh.ToTitle)
	}
}

func (r *room) Close() {
	r.party.Close()
	r.screens.leaving = append(r.screens.leaving, r.party)
	r.copyLog()
}

func (r *room) Run() {
	sh := r.shell
	r.party.Poll(sh.Now)
	r.copyLog()
	was, portWas := r.phase, r.port
	r.phase = r.party.Phase()
	r.port, _ = r.party.Port()
	if was == party.Connecting && r.phase != was || r.port == runner.PortOpen && r.port != portWas {
		r.menu.Items, r.menu.At = r.waitItems(), 0
	}
	if r.way == byQueue && r.phase < party.Selecting && sh.Top() != r {
		sh.Badge = "Looking for an opponent…"
	}
	switch m := r.party.Match(); {
	case m != r.match && r.phase != party.Ended:
		r.match, r.screens.lastInvite = m, ""
		sh.PopTo(r)
		sh.Push(r.newFight())
	case r.phase == was:
	case r.phase < party.Selecting && was >= party.Selecting:
		sh.PopTo(r)
	case r.phase == party.Selecting:
		sh.PopTo(r)
		sh.Push(r.newSelect())
		sh.Mixer.Play(audio.Ready)
	case r.phase == party.Ended && !r.showingResult():
		r.fail(r.party.Err())
	case r.phase == party.Ended && r.unattended():
		r.screens.Verdict(r.match.Err())
		sh.Quit()
	}
}

// showingResult reports whether a match that ran its course is on the screen.
// Then the other player's leaving is no error, and the results say so.
func (r *room) showingResult() bool {
	f, ok := shell.Find[*fight.Screen](r.screens.Shell)
	return ok && f.Match == r.match && (f.Match.Err() == nil || f.Match.Result().Desync != nil)
}

// unattended reports whether a script is waiting for the window to close, with
// nobody there to dismiss a message.
func (r *room) unattended() bool {
	options := r.screens.Options()
	return r.requested && (options.Bot != nil || options.Frames > 0)
}

// fail leaves the room and says why it ended.
func (r *room) fail(err error) {
	sh := r.shell
	sh.Leave(r)
	if err == nil {
		return
	}
	if r.requested {
		r.screens.Verdict(err)
	}
	if r.unattended() {
		sh.Quit()
		return
	}
	title := "Disconnected"
	if r.party.Invite() == "" {
		title = "Cannot connect"
	}
	sh.Complain(title, err)
}

// copyLog brings the console up to date with the network log.
func (r *room) copyLog() {
	for _, notice := range r.party.Notices() {
		switch notice.Kind {
		case party.Progress, party.Detail:
			r.shell.Logf("%s", notice.Text)
		case party.Warning, party.NotRecorded:
			r.shell.Warn(errors.New(notice.Text))
		}
	}
}

// name is what the screens call the player in a slot.
func (r *room) name(slot int) string {
	seat, unnamed := r.party.Seat(slot), fight.PlayerLabel(slot)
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
func (r *room) count(is func(netplay.Seat) bool) (n int) {
	for slot := range min(r.party.Seats(), sim.MaxPlayers) {
		if is(r.party.Seat(slot)) {
			n++
		}
	}
	return n
}
