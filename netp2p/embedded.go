//go:build !js

package netp2p

import (
	"cmp"
	"context"
	"strings"

	"github.com/pion/ice/v4"

	"github.com/backstep-game/backstep/internal/netstack"
	"github.com/backstep-game/backstep/signaling"
)

// embedded is the server inside a host's own process, and the ICE that shares
// its port.
type embedded struct {
	server *signaling.Server
	mux    *ice.UDPMuxDefault
	public string
}

func (r *Room) embed(ctx context.Context) error {
	c := r.config
	if c.RelayOnly {
		return badOption("an invite to this machine shows its address, so host on a server to hide it")
	}
	udp, err := r.stack.UDP()
	if err != nil {
		return err
	}
	server, err := signaling.Listen(ctx, cmp.Or(c.Listen, ":7777"), signaling.ServerOptions{
		Embedded: true, PublicIP: c.PublicIP, Web: c.Web, Log: c.Log,
	})
	if err != nil {
		return err
	}
	if r.client, err = server.Host(ctx, c.options()); err != nil {
		_ = server.Close()
		return err
	}
	r.invite = signaling.Invite{Server: server.URL(), Code: r.client.Invite().Code}
	r.embedded = &embedded{server: server, mux: ice.NewUDPMuxDefault(ice.UDPMuxParams{
		UDPConn: newBundler(server.ICEConn()), Net: udp, Logger: netstack.PionLog(r.log).NewLogger("mux"),
	})}
	if c.PublicIP != "" {
		r.embedded.public = strings.TrimPrefix(server.URL(), "http://")
	}
	return nil
}

// publicAddress returns the IP:PORT that no interface has, if there is one.
func (e *embedded) publicAddress() string {
	if e == nil {
		return ""
	}
	return e.public
}

func (e *embedded) close() {
	if e != nil {
		_ = e.mux.Close()
		_ = e.server.Close()
	}
}
