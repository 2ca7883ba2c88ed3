package app

import (
	"fmt"
	"math"
	"strconv"

	"github.com/backstep-game/backstep/internal/match"
	"github.com/backstep-game/backstep/internal/menu"
	"github.com/backstep-game/backstep/internal/paint"
	"github.com/backstep-game/backstep/internal/ui"
)

// The room's own page is the wait for the others.

func (r *room) hosting() bool { return r.invite == "" }

// waitItems is the host's menu. The router is offered only where it would help.
func (r *room) waitItems() []menu.Item {
	if !r.hosting() {
		return nil
	}
	items := []menu.Item{{Label: "Copy the invite", Do: r.copyInvite, Disabled: func() bool { return r.party.Invite() == "" }}}
	if r.phase != match.Connecting && r.party.LocalOnly() && r.app.request.Room.Server == "" {
		items = append(items, menu.Item{
			Label: "Open my router's port", Help: "Asks your router, by UPnP, to let friends in until the room closes.", Do: r.party.OpenPort,
			Disabled: func() bool {
				port, _ := r.party.Port()
				return port == match.PortOpening || port == match.PortOpen
			},
		})
	}
	return append(items, menu.Item{Label: "Close the room", Do: r.app.pop})
}

func (r *room) copyInvite() {
	if invite := r.party.Invite(); invite != "" {
		r.app.copyText("Invite", invite)
	}
}

func (r *room) update() {
	if r.app.wentBack() {
		return
	}
	if r.hosting() && r.app.pressed(copyKey) {
		r.copyInvite()
	}
	r.app.work(&r.menu)
}

// advice says who can use the invite, and what to do if that is not enough.
func (r *room) advice() string {
	port, refusal := r.party.Port()
	switch {
	case !r.hosting() && r.phase == match.Connecting:
		return "The host must have their room open. Across the internet, their router must forward the invite's port."
	case !r.hosting() || r.phase == match.Connecting:
		return ""
	case port == match.PortOpening:
		return "Asking your router…"
	case port == match.PortOpen:
		return "Your router opened the port, and the invite has changed: copy it again. It now works from the internet."
	case port == match.PortRefused:
		return sentence(refusal)
	case r.party.LocalOnly():
		return r.howToJoin() + "\nIt works only on your own network, unless your router forwards its port to this machine."
	}
	return r.howToJoin()
}

func (r *room) howToJoin() string {
	if servesBrowsers {
		return "Your friend opens this in a browser, or pastes it into Join online."
	}
	return "Your friend picks Join online and pastes this."
}

func (r *room) status() string {
	switch missing := r.party.Seats() - r.count(func(seat match.Seat) bool { return seat.Taken }); {
	case r.phase == match.Connecting && r.hosting():
		return "Opening a room"
	case r.phase == match.Connecting:
		return "Finding the room"
	case r.party.Spectating():
		return "Waiting for a match to watch"
	case r.phase != match.Waiting:
		return "Shaking hands"
	case r.party.Seats() > 2 && missing > 0:
		return fmt.Sprintf("Waiting for %d more", missing)
	case r.hosting():
		return "Waiting for a challenger"
	}
	return "Connecting"
}

func (r *room) draw(b *ui.Batch) {
	a, heading, invite := r.app, "Join", r.invite
	if r.hosting() {
		heading, invite = "Host", r.party.Invite()
	} else if r.party.Spectating() {
		heading = "Watch"
	}
	b.Backdrop(a.seconds)
	b.Heading(heading)
	b.Panel(ui.Rect{X: 100, Y: 112, W: 760, H: 150}, "Invite", paint.Gold)
	b.Fill(ui.Rect{X: 124, Y: 138, W: 712, H: 52}, paint.Ink)
	b.Text(invite, ui.Width/2, 164, ui.Style{Face: ui.Mono, Size: 28, Align: ui.Centre, Colour: paint.Gold, Fit: 690})
	b.Paragraph(r.advice(), ui.Rect{X: 126, Y: 204, W: 708, H: 48}, ui.Style{Size: 16})

	width := b.Text(r.status(), ui.Width/2-24, 300, ui.Style{Face: ui.Display, Size: 34, Align: ui.Centre})
	for i := range 3 {
		hop := 7 * max(0, math.Sin(a.seconds*6-float64(i)*0.9))
		b.Oval(ui.Width/2-8+width/2+17*float64(i), 308-hop, 5, 5, paint.Gold)
	}
	if notice := r.party.Notice(); notice != nil {
		b.Text(sentence(notice), ui.Width/2, 339, ui.Style{Face: ui.Bold, Size: 16, Align: ui.Centre, Colour: paint.Coral.Light(), Outline: true, Fit: 900})
	}
	r.drawAudience(b, 44)
	r.menu.Draw(b)
	if r.hosting() {
		a.footer(b).add(copyKey, "Copy").add(backKey, "Cancel").help(r.menu.Focused().Help)
	} else {
		a.footer(b).add(backKey, "Cancel")
	}
}

// drawAudience tells a spectator that they are one, and a host how many there are.
func (r *room) drawAudience(b *ui.Batch, y float64) {
	style := ui.Style{Face: ui.Bold, Size: 15, Colour: paint.Gold, Outline: true, Align: ui.Centre}
	if watchers := r.party.Watchers(); watchers > 0 {
		b.Bytes(append(strconv.AppendInt(r.text[:0], int64(watchers), 10), " watching"...), ui.Width/2, y, style)
	} else if r.party.Spectating() && r.match != nil {
		b.Text("Watching", ui.Width/2, y, style)
	}
}
