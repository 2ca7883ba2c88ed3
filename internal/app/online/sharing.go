package online

import (
	"strings"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/qrcode"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/sockets"
)

// sharing is the invite at each address of a host's machine, one of which is shown.
type sharing struct {
	forms []inviteForm // the room's own is the first
	at    int
}

type inviteForm struct {
	invite, label string
	// audience says who can use it, where that is not the room's usual advice.
	audience string
	// local is what a browser beside the host may need in its place.
	local string
	code  qrcode.Code
}

func newSharing(p *netplay.Party, w way) sharing {
	own := inviteForm{invite: p.Invite(), label: "usual"}
	invite, err := rooms.ParseInvite(own.invite)
	if w != byInvite || err != nil {
		return sharing{forms: []inviteForm{own}}
	}
	own.code = qrcode.New(own.invite)
	if invite.Local.IsValid() {
		own.local = strings.TrimPrefix(invite.At(invite.Local).String(), "http://")
	}
	forms := []inviteForm{own}
	for _, other := range p.OtherInvites() {
		forms = append(forms, inviteForm{
			invite: other.Invite, label: other.Address.Label(), audience: audience(other.Address), code: qrcode.New(other.Invite),
		})
	}
	return sharing{forms: forms}
}

func audience(a sockets.Address) string {
	switch {
	case a.Network == sockets.VPN:
		return "This one is for friends on the same VPN."
	case a.Network != sockets.Ordinary:
		return "This one works only inside this machine."
	case sockets.Public(a.IP()):
		return "This one works from the internet too, if your router and firewall let friends in."
	}
	return "This one is for friends on that network."
}

func (s *sharing) shown() inviteForm {
	if len(s.forms) == 0 {
		return inviteForm{}
	}
	return s.forms[s.at]
}

func (s *sharing) item() menu.Item {
	return menu.Item{
		Label: "Address", Help: "The same room, at each address that this machine has.",
		Value: func() string { return s.shown().label },
		Step:  func(by int) { s.at = menu.Wrap(s.at+by, len(s.forms)) },
	}
}

// draw fills the space on either side of the menu.
func (s *sharing) draw(b *ui.Batch) {
	form := s.shown()
	form.code.Draw(b, ui.Rect{X: 100, Y: 349, W: 149, H: 149})
	if form.local != "" {
		b.Paragraph("A browser on this network may need", ui.Rect{X: 672, Y: 366, W: 264, H: 24}, ui.Style{Size: 15})
		b.Text(form.local, 672, 402, ui.Style{Face: ui.Mono, Size: 15, Colour: paint.Gold, Fit: 264})
	}
}
