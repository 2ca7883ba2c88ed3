package netp2p

import (
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/online/neterror"
	"github.com/backstep-game/backstep/internal/online/routes"
)

// evidence is what a link's attempts have shown. A failure is worded from it, and
// from no guess.
type evidence struct {
	cannotStart  error // why WebRTC could not be set up here
	ours, theirs addressKinds
	askedSTUN    bool
	askedTURN    bool
	answered     bool // the peer took part in an attempt
	foundPath    bool
}

// addressKinds says which kinds of ICE candidate one side has offered.
type addressKinds struct{ own, mapped, relay bool }

func (k *addressKinds) note(candidate string) {
	k.own = k.own || strings.Contains(candidate, "typ host")
	k.mapped = k.mapped || strings.Contains(candidate, "typ srflx")
	k.relay = k.relay || strings.Contains(candidate, "typ relay")
}

func (c *connector) report() routes.Report {
	report := routes.Report{
		{Route: routes.Direct, Detail: c.whyNotDirect()},
		{Route: routes.Relay, Detail: c.whyNotRelayed()},
		c.socketTry(),
	}
	conn := c.current
	if conn == nil {
		return report
	}
	try := &report[routes.Direct]
	if conn.relayed {
		try = &report[routes.Relay]
	} else {
		report[routes.Relay].Detail = "not needed"
	}
	switch {
	case conn.silence() > redialAfter:
		try.Detail = "opened, and then went silent"
	case c.link.OverWebSocket() && !conn.wide.Load():
		try.Detail = "opened, but large datagrams do not arrive"
	case c.link.OverWebSocket():
		try.Detail = "opened, but not all that is sent reaches the other side"
	default:
		try.Works, try.Detail = true, "works"
	}
	return report
}

// whyNoWebRTC returns what stopped both of its routes, if anything did.
func (c *connector) whyNoWebRTC() string {
	switch e := c.evidence; {
	case e.cannotStart != nil:
		return "WebRTC could not start here"
	case !e.answered:
		return "the other side did not take part"
	case e.foundPath && c.current == nil:
		return "a path was found, but the handshake over it did not finish"
	}
	return ""
}

func (c *connector) whyNotDirect() string {
	switch e := c.evidence; {
	case c.room.config.RelayOnly:
		return "not tried, to hide your address"
	case c.whyNoWebRTC() != "":
		return c.whyNoWebRTC()
	case !e.ours.own && !e.ours.mapped:
		return "no UDP socket could be opened here"
	case !e.theirs.own && !e.theirs.mapped && c.link.peer.Address == "":
		return "the other side gave no address of its own"
	case e.askedSTUN && !e.ours.mapped:
		return "no answer over UDP from the other side, nor from the STUN server"
	case e.ours.mapped:
		return "UDP reaches the STUN server, but no answer came from the other side"
	}
	return "no answer over UDP from the other side"
}

func (c *connector) whyNotRelayed() string {
	switch e := c.evidence; {
	case !e.askedTURN && !e.theirs.relay:
		return "no TURN server to try"
	case c.whyNoWebRTC() != "":
		return c.whyNoWebRTC()
	case e.askedTURN && !e.ours.relay:
		return "the TURN server did not answer, or refused"
	}
	return "the TURN server answered, but nothing came through it"
}

func (c *connector) socketTry() routes.Try {
	try := routes.Try{Route: routes.WebSocket}
	switch socket := c.link.socket.state(); {
	case c.room.byOffer:
		try.Detail = "codes have no server"
	case !c.room.client.Relays():
		try.Detail = "the server's release does not have it"
	case c.link.socket == nil:
		try.Detail = "the other side's release does not have it"
	case socket.refused:
		try.Detail = "the server is relaying all that it may"
	case socket.works, !socket.answeredAt.IsZero() && c.current != nil && !c.link.OverWebSocket():
		try.Works, try.Detail = true, "works"
	case !socket.answeredAt.IsZero():
		try.Detail = "opened, and then went silent"
	default:
		try.Detail = "no answer from the other side"
	}
	return try
}

// showReport tells whoever watches of any change.
func (c *connector) showReport() {
	if c.room.watcher == nil {
		return
	}
	if report := c.report(); !slices.Equal(report, c.shown) {
		c.shown = report
		c.room.watcher(c.link.Seat(), report)
	}
}

func (c *connector) noRoute() error {
	return neterror.New(ErrNoRoute, nil, "%v (%v)", ErrNoRoute, c.report())
}
