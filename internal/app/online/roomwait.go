package online

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/runner"
)

// The room's own page is the wait for the others.

// shares reports whether this side has something for the player to send.
func (r *room) shares() bool {
	if r.way != byInvite || r.party.ComingBack() {
		return r.way == byCode
	}
	return r.hosting() || !r.watch && (r.party.Seats() > 2 || r.party.Group())
}

// noun is what that is.
func (r *room) noun() string {
	switch {
	case r.way != byCode:
		return "Invite"
	case r.hosting():
		return "Offer code"
	}
	return "Reply code"
}

// refreshMenu leaves the focus where it is unless the items have changed.
func (r *room) refreshMenu() {
	items := r.waitItems()
	if slices.EqualFunc(items, r.menu.Items, func(a, b menu.Item) bool { return a.Label == b.Label }) {
		return
	}
	r.menu.Items, r.menu.At = items, 0
	r.menu.Box.H, r.menu.Gap = 34, 10
	if n := float64(len(items)); n > 3 {
		r.menu.Box.H, r.menu.Gap = 140/n-5, 5
	}
}

// waitItems is the menu. The router is offered only where it would help.
func (r *room) waitItems() []menu.Item {
	unopened := func() bool { return r.party.Invite() == "" }
	items := []menu.Item{{Label: "Copy the " + strings.ToLower(r.noun()), Do: r.copyInvite, Disabled: unopened}}
	cancel := menu.Item{Label: "Cancel", Do: r.shell.Pop}
	if r.party.Seats() > 2 && !r.party.Group() && !r.where.House.Group() {
		items = append(items, r.couchItem())
	}
	switch {
	case r.way == byQueue:
		return []menu.Item{{Label: "Train while you wait", Do: r.screens.Train}, cancel}
	case r.way == byCode && r.hosting():
		return append(items, menu.Item{Label: "Paste the reply", Do: r.askReply, Disabled: func() bool { return unopened() || r.replied }}, cancel)
	case r.way == byCode:
		return append(items, cancel)
	case r.party.Group() && !r.hosting() && !r.watch:
		return items
	case !r.hosting() && r.party.Seats() > 2 && !r.watch:
		return append(items, menu.Item{Label: "Leave the room", Do: r.shell.Pop})
	case !r.hosting():
		return nil
	}
	port := func() runner.PortState {
		state, _ := r.party.Port()
		return state
	}
	if r.party.LocalOnly() && r.where.Server == "" && port() != runner.PortOpen {
		items = append(items, menu.Item{
			Label: "Open my router's port", Help: "Asks your router to let friends in until the room closes.", Do: r.party.OpenPort,
			Disabled: func() bool { return port() == runner.PortOpening },
		})
	}
	if len(r.sharing.forms) > 1 {
		items = append(items, r.sharing.item())
	}
	if r.hasCompany() {
		return items
	}
	return append(items, menu.Item{Label: "Close the room", Do: r.shell.Pop})
}

// couchItem lets others at this machine take seats that are free. It leaves one for a guest.
func (r *room) couchItem() menu.Item {
	return menu.Item{
		Label: "Players here", Help: "Share this keyboard, or use a gamepad each.", Value: func() string { return strconv.Itoa(r.party.Couch()) },
		Step: func(by int) { r.party.SetCouch(1 + menu.Wrap(r.party.Couch()-1+by, r.party.Seats()-1)) },
	}
}

func (r *room) copyInvite() {
	if invite := r.sharing.shown().invite; invite != "" {
		r.shell.CopyText(r.noun(), invite)
	}
}

// hasCompany reports whether the room's page is that of a group, and not its invite.
func (r *room) hasCompany() bool {
	return r.party.Group() && !r.party.ComingBack() && (len(r.party.Members()) > 1 || len(r.party.Evening().Table) > 1 || !r.hosting() && len(r.party.Members()) > 0)
}

func (r *room) Update() {
	if r.hasCompany() {
		r.groupPage().Update()
	} else {
		invitePage{r}.Update()
	}
}

func (r *room) Draw(b *ui.Batch) {
	if r.hasCompany() {
		r.groupPage().Draw(b)
	} else {
		invitePage{r}.Draw(b)
	}
}

// invitePage is that wait. A group can open it again, to invite more.
type invitePage struct{ room *room }

// Update gives up the wait only when that is plainly meant. Cancel never starts
// with the focus, a nudged mouse does not give it that, and the second half of a
// double click does not reach it.
func (p invitePage) Update() {
	r, sh := p.room, p.room.shell
	sh.Pointer.Moved = false
	if sh.Seconds < r.since+fight.SettleSeconds {
		sh.Pointer = menu.Pointer{}
	}
	switch {
	case r.shares() && sh.Pressed(shell.CopyKey):
		r.copyInvite()
	case sh.Cancelled():
		sh.Mixer.Play(audio.Back)
		sh.Pop()
	case !r.party.ComingBack():
		sh.Work(&r.menu)
	}
}

// advice says who can use the invite, and what to do if that is not enough.
func (r *room) advice() string {
	port, refusal := r.party.Port()
	switch {
	case r.party.ComingBack():
		return "Taking your seat back. Play goes on from where it stopped, if the others are still there."
	case r.way == byQueue:
		return "The server pairs you with the next player who has the same version and fighters."
	case r.way == byCode && r.hosting():
		return "Send this to your friend, and paste the reply code that they send back. It is good for ten minutes."
	case r.way == byCode:
		return "Send this back to your friend. The game goes on when they have pasted it."
	case r.where.Public && r.party.Phase() != party.Connecting:
		return r.howToJoin() + "\nThe room is also in the server's list, for anyone to join or watch."
	case !r.hosting() && r.party.Phase() == party.Connecting:
		return "The host must have their room open. This can take a few seconds."
	case r.party.Spectating():
		return "You are in. The fight shows here as soon as the players begin."
	case !r.hosting() && r.hasCompany():
		return r.howToJoin()
	case !r.hosting():
		return "You are in. Everyone picks a fighter once all the players are connected."
	case r.party.Phase() == party.Connecting:
		return ""
	case port == runner.PortOpening:
		return "Asking your router…"
	case r.sharing.shown().audience != "":
		return r.howToJoin() + "\n" + r.sharing.shown().audience
	case port == runner.PortOpen:
		return "Your router opened the port, so friends can join from the internet.\nThe invite has changed: copy it again."
	case port == runner.PortRefused:
		return shell.Sentence(refusal)
	case r.party.LocalOnly() && r.where.Server == "":
		return r.howToJoin() + "\nIt works only on your own network, unless your router forwards its port to this machine."
	}
	return r.howToJoin()
}

func (r *room) howToJoin() string {
	if r.screens.ServesBrowsers {
		return "Your friend opens this in a browser, or pastes it into Play online."
	}
	return "Your friend picks Play online, then Join with an invite, and pastes this."
}

func (r *room) status() string {
	switch missing := r.party.Seats() - r.count(func(seat netplay.Seat) bool { return seat.Taken }); {
	case r.party.ComingBack():
		return "Finding the others"
	case r.party.Phase() == party.Connecting && r.way == byQueue:
		return "Looking for an opponent"
	case r.party.Phase() == party.Connecting && r.way == byCode:
		return "Making a code"
	case r.party.Phase() == party.Waiting && r.way == byCode && !r.replied:
		return "Waiting for your friend"
	case r.party.Phase() == party.Connecting && r.hosting():
		return "Opening a room"
	case r.party.Phase() == party.Connecting:
		return "Finding the room"
	case r.hasCompany():
		return "Anyone can come at any time"
	case r.party.Group() && r.hosting():
		return "Waiting for friends"
	case r.party.Spectating():
		return "Waiting for a match to watch"
	case r.party.Phase() != party.Waiting:
		return "Shaking hands"
	case r.party.Seats() > 2 && missing > 0 && !r.party.Group():
		return fmt.Sprintf("Waiting for %d more", missing)
	case r.hosting() && r.way == byInvite:
		return "Waiting for a challenger"
	}
	return "Connecting"
}

func (p invitePage) Draw(b *ui.Batch) {
	r := p.room
	sh, heading, tab, text := r.shell, "Join", r.noun(), r.invite
	switch {
	case r.way == byQueue:
		heading, tab, text = "Quick match", "Server", r.screens.server()
	case r.way == byCode:
		heading, text = "No server", r.party.Invite()
	case r.hasCompany():
		heading, text = "Invite", r.sharing.shown().invite
	case r.hosting():
		heading, text = "Host", r.sharing.shown().invite
	case r.party.Spectating():
		heading = "Watch"
	}
	if r.party.ComingBack() {
		heading, text = "Rejoin", cmp.Or(text, r.former)
	}
	hidden := sh.Settings.HideInvite && r.way != byQueue
	if hidden && text != "" {
		text = "Hidden, but you can still copy it"
	}
	b.Backdrop(sh.Seconds)
	b.Heading(heading)
	b.Panel(ui.Rect{X: 100, Y: 112, W: 760, H: 150}, tab, paint.Gold)
	b.Fill(ui.Rect{X: 124, Y: 138, W: 712, H: 52}, paint.Ink)
	if r.way == byCode {
		b.Paragraph(text, ui.Rect{X: 134, Y: 140, W: 692, H: 50}, ui.Style{Face: ui.Mono, Size: 12, Colour: paint.Gold})
	} else {
		b.Text(text, ui.Width/2, 164, ui.Style{Face: ui.Mono, Size: 28, Align: ui.Centre, Colour: paint.Gold, Fit: 690})
	}
	b.Paragraph(r.advice(), ui.Rect{X: 126, Y: 204, W: 708, H: 48}, ui.Style{Size: 16})

	width := b.Text(r.status(), ui.Width/2-24, 300, ui.Style{Face: ui.Display, Size: 34, Align: ui.Centre})
	for i := range 3 {
		hop := 7 * max(0, math.Sin(sh.Seconds*6-float64(i)*0.9))
		b.Oval(ui.Width/2-8+width/2+17*float64(i), 308-hop, 5, 5, paint.Gold)
	}
	if notice := r.party.News(); notice != nil && !r.hasCompany() {
		b.Text(shell.Sentence(notice), ui.Width/2, 339, ui.Style{Face: ui.Bold, Size: 16, Align: ui.Centre, Colour: paint.Coral.Light(), Outline: true, Fit: 900})
	}
	r.drawAudience(b, 44)
	if countdown, counting := r.party.Countdown(); counting && r.party.ComingBack() {
		drawCountdown(b, countdown, 394)
		sh.Footer(b).Add(shell.BackKey, "Give up")
		return
	}
	r.menu.Draw(b)
	if r.shares() && !hidden {
		r.sharing.draw(b)
	}
	switch hints := sh.Footer(b); {
	case r.hasCompany():
		hints.Add(shell.AcceptKey, "Choose").Add(shell.CopyKey, "Copy").Add(shell.BackKey, "Back")
	case r.shares():
		hints.Add(shell.AcceptKey, "Choose").Add(shell.CopyKey, "Copy").Add(shell.BackKey, "Cancel").Help(r.menu.Focused().Help)
	case len(r.menu.Items) > 0:
		hints.Add(shell.AcceptKey, "Choose").Add(shell.BackKey, "Cancel")
	default:
		hints.Add(shell.BackKey, "Cancel")
	}
}

// drawAudience tells a spectator that they are one, and a host how many there are.
func (r *room) drawAudience(b *ui.Batch, y float64) {
	style := ui.Style{Face: ui.Bold, Size: 15, Colour: paint.Gold, Outline: true, Align: ui.Centre}
	if watchers := r.party.Watchers(); watchers > 0 && r.party.Slot() >= 0 {
		b.Bytes(append(strconv.AppendInt(r.text[:0], int64(watchers), 10), " watching"...), ui.Width/2, y, style)
	} else if r.party.Slot() < 0 && r.fight != nil {
		b.Text("Watching", ui.Width/2, y, style)
	}
}
