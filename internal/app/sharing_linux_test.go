package app

import (
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/testkit/namespaces"
)

// invitesShown has what each picture of the tour below shows.
var invitesShown = map[string]string{
	"invite-usual":  "http://192.168.1.2:7777/r/ABCDEFGHJK",
	"invite-vpn":    "http://10.8.0.2:7777/r/ABCDEFGHJK",
	"invite-ipv6":   "http://[2001:db8:aaaa:bbbb:cccc:dddd:eeee:ffff]:7777/r/ABCDEFGHJK",
	"invite-public": "http://203.0.113.7:7777/r/ABCDEFGHJK#192.168.1.2",
}

func TestTourTheInviteAtEachAddress(t *testing.T) {
	host := func(t *testing.T, room netplay.Room) *player {
		home := namespaces.New(t).Host(namespaces.PortRestricted, namespaces.Line{})
		home.Tunnel("10.8.0", 1400, namespaces.Line{})
		home.Configure("address add 2001:db8:aaaa:bbbb:cccc:dddd:eeee:ffff/64 dev eth0 nodad")
		room.Code = "ABCDEFGHJK"
		p := sitAt(home.Context(t.Context()), t, t.TempDir(), launch.Request{Screen: launch.Host, Room: room})
		p.frame = func() {
			time.Sleep(time.Millisecond)
			p.tick(time.Now())
		}
		p.inviteOnceOpen()
		return p
	}
	shares := func(p *player, picture string) {
		p.Helper()
		p.look(picture)
		p.tap(input.KeyC)
		if shown, copied, want := p.inviteOnceOpen(), <-p.copied, invitesShown[picture]; shown != want || copied != want {
			p.Errorf("%s is shown and %s copied; want %s", shown, copied, want)
		}
	}
	t.Run("on a VPN", func(t *testing.T) {
		p := host(t, netplay.Room{})
		shares(p, "invite-usual")
		p.set("Address", "VPN, tun0")
		p.sees("for friends on the same VPN")
		shares(p, "invite-vpn")
		p.set("Address", "IPv6, eth0")
		shares(p, "invite-ipv6")
	})
	t.Run("with a forwarded port", func(t *testing.T) {
		p := host(t, netplay.Room{PublicIP: "203.0.113.7"})
		p.sees("A browser on this network may need 192.168.1.2:7777/r/ABCDEFGHJK")
		shares(p, "invite-public")
	})
}
