package app

import (
	"cmp"
	"math"
	"slices"

	"github.com/backstep-game/backstep/internal/audio"
	"github.com/backstep-game/backstep/internal/input"
	"github.com/backstep-game/backstep/internal/match"
	"github.com/backstep-game/backstep/internal/menu"
	"github.com/backstep-game/backstep/internal/paint"
	"github.com/backstep-game/backstep/internal/ui"
	"github.com/backstep-game/backstep/signaling"
)

// maxInvite is the longest invite that can be typed or pasted, in characters.
const maxInvite = 300

// room is an online party. It stays in the stack from the invite to the goodbye,
// and puts the screen for each phase on top of itself. Its own page is the wait.
type room struct {
	app   *App
	party *match.Party
	// invite is the one that was joined. A host has none.
	invite string
	// requested says that the command line opened it, and wants to know how it ended.
	requested bool

	phase  match.Phase
	match  *match.Match
	logged match.Line
	menu   menu.Menu
	advice string
}

func (a *App) onlineOptions() match.Options {
	options := a.options()
	options.Fighter, options.Stage = a.picks.Players[0].Character, a.picks.Stage
	return options
}

// hostSoon opens a room once the last one, which may still be saying goodbye, has
// let go of the port.
func (a *App) hostSoon() {
	a.goodbyes = slices.DeleteFunc(a.goodbyes, func(goodbye <-chan struct{}) bool {
		select {
		case <-goodbye:
			return true
		default:
			return false
		}
	})
	if len(a.goodbyes) == 0 {
		a.host()
		return
	}
	wait, goodbye := a.newDialog("One moment", "Closing the last room.", menu.Item{Label: "Wait", Do: func() {}}), a.goodbyes[0]
	a.push(wait)
	a.inBackground(func() func() {
		<-goodbye
		return func() {
			if shown, _ := find[*dialog](a); shown == wait {
				a.leave(wait)
				a.hostSoon()
			}
		}
	})
}

func (a *App) host() *room {
	r := a.enter(match.Host(a.ctx, a.onlineOptions(), a.request.Room), "")
	r.menu.Items = slices.Insert(r.menu.Items, 0, menu.Item{
		Label: "Copy the invite", Do: r.copyInvite, Disabled: func() bool { return r.party.Invite() == "" },
	})
	return r
}

func (a *App) join(invite string) *room {
	return a.enter(match.Join(a.ctx, a.onlineOptions(), invite), invite)
}

func (a *App) enter(party *match.Party, invite string) *room {
	r := &room{app: a, party: party, invite: invite, menu: menu.Menu{Box: ui.Rect{X: 335, Y: 386, W: 290, H: 38}, Gap: 10}}
	if invite == "" {
		r.menu.Items = []menu.Item{{Label: "Close the room", Do: a.pop}}
	} else {
		r.advice = "The host must have their room open. Across the internet, their router must forward the invite's port."
	}
	a.verdict = nil
	a.push(r)
	return r
}

func (a *App) askInvite() {
	a.push(&entry{
		app: a, title: "Join", ask: "Type or paste the invite that your friend sent you.", blank: "http://HOST:PORT/r/CODE",
		verb: "Join", field: menu.Field{Limit: maxInvite},
		submit: func(text string) error {
			invite, err := signaling.ParseInvite(text)
			if err == nil {
				a.join(invite.String())
			}
			return err
		},
	})
}

// advise tells a host what their friend should do, and whether they can.
func (r *room) advise() string {
	invite, err := signaling.ParseInvite(r.party.Invite())
	switch {
	case r.invite != "" || err != nil:
		return ""
	case invite.LocalOnly():
		return "A friend on your network picks Join online and pastes this. For one elsewhere, forward its port " +
			"(TCP and UDP) to this machine, and put your public address in its place."
	}
	return "Your friend picks Join online and pastes this."
}

func (r *room) copyInvite() {
	if invite := r.party.Invite(); invite != "" {
		r.app.copyText("Invite", invite)
	}
}

func (r *room) askToLeave() {
	r.app.confirm("Leave the room?", "This ends it for both of you.", "Leave", r.app.toTitle)
}

func (r *room) close() {
	r.app.goodbyes = append(r.app.goodbyes, r.party.Close())
	r.copyLog()
}

func (r *room) run() {
	a := r.app
	r.party.Poll(a.now)
	r.copyLog()
	was := r.phase
	if r.phase = r.party.Phase(); was == match.Connecting && r.phase != was {
		r.advice = r.advise()
	}
	switch m := r.party.Match(); {
	case m != r.match && r.phase != match.Ended:
		r.match = m
		var seats []input.Seat
		if a.request.Options.Bot == nil {
			seats = append(seats, input.Alone)
		}
		f := a.newFight(m, seats)
		f.room, f.slots = r, []int{r.party.Slot()}[:len(seats)]
		mine := &f.view.frame.Names[r.party.Slot()]
		*mine = cmp.Or(*mine, "You")
		a.popTo(r)
		a.push(f)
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

// rival returns the other player's seat.
func (r *room) rival() match.Seat {
	seat := r.party.Seat((r.party.Slot() + 1) % r.party.Seats())
	seat.Name = cmp.Or(seat.Name, "Your rival")
	return seat
}

func (r *room) rematchNews() string {
	switch rival := r.rival(); {
	case r.party.Phase() == match.Ended && r.party.Err() != nil:
		return sentence(r.party.Err())
	case rival.Selecting:
		return rival.Name + " is changing fighters"
	case rival.Ready:
		return rival.Name + " wants a rematch!"
	case r.party.Seat(r.party.Slot()).Ready:
		return "Waiting for an answer…"
	}
	return ""
}

func (r *room) update() {
	if r.app.wentBack() {
		return
	}
	if r.invite == "" && r.app.pressed(copyKey) {
		r.copyInvite()
	}
	r.app.work(&r.menu)
}

func (r *room) draw(b *ui.Batch) {
	a := r.app
	heading, invite, status := "Join", r.invite, "Finding the room"
	if r.invite == "" {
		heading, invite, status = "Host", r.party.Invite(), "Opening a room"
	}
	switch {
	case r.phase == match.Greeting:
		status = "Shaking hands"
	case r.phase == match.Waiting && r.invite == "":
		status = "Waiting for a challenger"
	case r.phase == match.Waiting:
		status = "Connecting"
	}
	b.Backdrop(a.seconds)
	b.Heading(heading)
	b.Panel(ui.Rect{X: 100, Y: 124, W: 760, H: 150}, "Invite", paint.Gold)
	b.Fill(ui.Rect{X: 124, Y: 150, W: 712, H: 52}, paint.Ink)
	b.Text(invite, ui.Width/2, 176, ui.Style{Face: ui.Mono, Size: 28, Align: ui.Centre, Colour: paint.Gold, Fit: 690})
	b.Paragraph(r.advice, ui.Rect{X: 126, Y: 216, W: 708, H: 48}, ui.Style{Size: 15, Colour: paint.Mist})

	width := b.Text(status, ui.Width/2-24, 316, ui.Style{Face: ui.Display, Size: 34, Align: ui.Centre})
	for i := range 3 {
		hop := 7 * max(0, math.Sin(a.seconds*6-float64(i)*0.9))
		b.Oval(ui.Width/2-8+width/2+17*float64(i), 324-hop, 5, 5, paint.Gold)
	}
	if notice := r.party.Notice(); notice != nil {
		b.Text(sentence(notice), ui.Width/2, 357, ui.Style{Face: ui.Bold, Size: 16, Align: ui.Centre, Colour: paint.Coral.Light(), Outline: true, Fit: 900})
	}
	r.menu.Draw(b)
	hints := a.footer(b)
	if r.invite == "" {
		hints = hints.add(copyKey, "Copy")
	}
	hints.add(backKey, "Cancel")
}
