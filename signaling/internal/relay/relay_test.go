package relay

import (
	"log/slog"
	"net"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pion/turn/v5"

	"github.com/backstep-game/backstep/internal/online/sockets"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

// bench is a relay on a simulated internet, in virtual time.
type bench struct {
	*testing.T
	in     *virtualnet.Internet
	cloud  *virtualnet.Machine
	server *Server
}

var quiet = slog.New(slog.DiscardHandler)

func onBench(t *testing.T, adjust func(*Config), play func(bench)) {
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		b := bench{T: t, in: virtualnet.New(t)}
		b.cloud = b.machine()
		udp, _ := sockets.From(b.cloud.Context(t.Context())).UDP()
		c := Config{Net: udp, PublicIP: b.cloud.IP(), Total: 100, PerAddress: 100, BytesPerSecond: 10_000, Log: quiet}
		adjust(&c)
		var err error
		b.server, err = Start(b.socket(b.cloud, "0.0.0.0:7777"), c)
		b.must(err)
		t.Cleanup(func() { _ = b.server.Close() })
		play(b)
	})
}

func defaults(*Config) {}

func (b bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) machine() *virtualnet.Machine {
	return b.in.Machine(virtualnet.Public, virtualnet.Line{})
}

func (b bench) socket(m *virtualnet.Machine, address string) net.PacketConn {
	udp, _ := sockets.From(m.Context(b.Context())).UDP()
	conn, err := udp.ListenPacket("udp4", address)
	b.must(err)
	b.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (b bench) allocate(m *virtualnet.Machine, username, password string) (net.PacketConn, error) {
	udp, _ := sockets.From(m.Context(b.Context())).UDP()
	client, err := turn.NewClient(&turn.ClientConfig{
		TURNServerAddr: b.cloud.IP().String() + ":7777", Username: username, Password: password,
		Conn: b.socket(m, "0.0.0.0:0"), Net: udp, LoggerFactory: sockets.PionLog(quiet),
	})
	b.must(err)
	b.must(client.Listen())
	b.Cleanup(client.Close)
	conn, err := client.Allocate()
	if err == nil {
		b.Cleanup(func() { _ = conn.Close() })
	}
	return conn, err
}

func (b bench) allocateAs(m *virtualnet.Machine, user string) (net.PacketConn, error) {
	username, password := b.server.Credentials(user)
	return b.allocate(m, username, password)
}

// delivered sends datagrams of 1,000 bytes, and counts those that arrive.
func delivered(from, to net.PacketConn, address string, n int) (count int) {
	for range n {
		_, _ = from.WriteTo(make([]byte, 1000), net.UDPAddrFromAddrPort(netip.MustParseAddrPort(address)))
	}
	for _ = to.SetReadDeadline(time.Now().Add(time.Second)); ; count++ {
		if _, _, err := to.ReadFrom(make([]byte, 1500)); err != nil {
			return count
		}
	}
}

func TestPrivateAddressesAreRefusedUnlessAllowed(t *testing.T) {
	for _, allow := range []bool{false, true} {
		onBench(t, func(c *Config) { c.AllowPrivate = allow }, func(b bench) {
			relayed, err := b.allocateAs(b.machine(), "a")
			b.must(err)
			public := b.machine()
			targets := map[string]*virtualnet.Machine{"127.0.0.1": b.cloud, b.cloud.IP().String(): b.cloud, public.IP().String(): public}
			for _, ip := range []string{"10.0.0.5", "172.16.0.5", "192.168.0.5", "169.254.7.7", "100.64.0.5"} {
				targets[ip] = b.in.PrivateMachine(ip)
			}
			for ip, m := range targets {
				got := delivered(relayed, b.socket(m, ip+":53"), ip+":53", 1) == 1
				if want := allow || m == public; got != want {
					b.Errorf("private allowed %v: relayed to %s: %v", allow, ip, got)
				}
			}
		})
	}
}

func TestIPv6AndSpecialAddressesAreRefused(t *testing.T) {
	for _, ip := range []string{"::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "::", "0.0.0.0", "0.1.2.3", "224.0.0.1", "255.255.255.255"} {
		if new(Server).permit(nil, net.ParseIP(ip)) {
			t.Errorf("%s is permitted", ip)
		}
	}
}

func TestCredentialsExpire(t *testing.T) {
	onBench(t, defaults, func(b bench) {
		m := b.machine()
		username, password := b.server.Credentials("a")
		if _, err := b.allocate(m, username, password+"x"); err == nil {
			b.Error("a wrong password allocated")
		}
		relayed, err := b.allocate(m, username, password)
		b.must(err)
		peer := b.socket(m, "0.0.0.0:53")
		use := func(length time.Duration) {
			for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(idleLife / 2) {
				if delivered(relayed, peer, m.IP().String()+":53", 1)+delivered(peer, relayed, relayed.LocalAddr().String(), 1) != 2 {
					b.Fatalf("the allocation stopped working at %v", time.Now())
				}
			}
		}
		use(credentialLife + time.Second)
		if _, err := b.allocate(m, username, password); err == nil {
			b.Error("expired credentials allocated")
		}
		use(time.Hour)
	})
}

func TestQuotas(t *testing.T) {
	onBench(t, func(c *Config) { c.Total, c.PerAddress = perUser+3, perUser+1 }, func(b bench) {
		first, second := b.machine(), b.machine()
		var conn net.PacketConn
		for _, step := range []struct {
			quota string
			m     *virtualnet.Machine
			user  string
			room  int
		}{{"user", first, "a", perUser}, {"address", first, "b", 1}, {"total", second, "c", 2}} {
			for i := range step.room + 1 {
				c, err := b.allocateAs(step.m, step.user)
				if (err == nil) != (i < step.room) {
					b.Fatalf("%s: allocation %d of %d: %v", step.quota, i+1, step.room, err)
				}
				if err == nil {
					conn = c
				}
			}
		}
		if port := sockets.AddrPort(conn.LocalAddr()).Port(); port != 7777+1000+perUser+2 {
			b.Errorf("the last allocation has port %d", port)
		}
		if got := delivered(conn, b.socket(first, "0.0.0.0:53"), first.IP().String()+":53", 100); got != 40 {
			b.Errorf("%d kB went through a burst of 40", got)
		}
		b.must(conn.Close())
		_, err := b.allocateAs(second, "c")
		b.must(err)
	})
}
