//go:build interop

package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/hosting"
	"github.com/backstep-game/backstep/internal/testkit/namespaces"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// nearby makes a round trip of 20 ms between any two hosts.
var nearby = namespaces.Line{Delay: 10 * time.Millisecond}

// scene is what a row of the matrix arranges, and then a match that is played there.
type scene struct {
	t   *testing.T
	lab *namespaces.Lab

	host, guest    *namespaces.Host
	third, watcher *namespaces.Host // or nil
	guestGame      *game

	server           string // its URL; with none the host runs its own
	hostFlags, flags string // for the host, and for everyone
	env              []string
	// dial replaces the HOST:PORT of the invite. With none it is used as printed.
	dial string
	// during happens once the fight has begun.
	during func()
	// frames is long enough, by default, for a link to settle on its best route.
	frames int
}

func (s *scene) behind(nat namespaces.NAT) *namespaces.Host { return s.lab.Host(nat, nearby) }
func (s *scene) public() *namespaces.Host                   { return s.behind(namespaces.Public) }
func (s *scene) home() *namespaces.Host                     { return s.behind(namespaces.PortRestricted) }
func (s *scene) strict() *namespaces.Host                   { return s.behind(namespaces.Symmetric) }

// carrier is a home whose provider shares one address among many.
func (s *scene) carrier() *namespaces.Host {
	return s.public().Behind(namespaces.Symmetric, "100.64.0").Behind(namespaces.PortRestricted, "192.168.0")
}

func (s *scene) blocking(what namespaces.Traffic) *namespaces.Host {
	h := s.home()
	h.Block(what)
	return h
}

func (s *scene) noUDP() *namespaces.Host { return s.blocking(namespaces.UDP) }

// office passes nothing but HTTPS.
func (s *scene) office() *namespaces.Host {
	h := s.strict()
	h.Permit("tcp dport 443")
	return h
}

// proxied passes nothing but connections to a web proxy, which $HTTPS_PROXY names.
func (s *scene) proxied() *namespaces.Host {
	program, proxy, file := processes.Need(s.t, "tinyproxy", "tinyproxy-bin"), s.public(), filepath.Join(s.t.TempDir(), "tinyproxy.conf")
	if err := os.WriteFile(file, []byte("Port 3128\nListen 0.0.0.0\nConnectPort 443\nTimeout 600\n"), 0o600); err != nil {
		s.t.Fatal(err)
	}
	processes.Start(s.t, processes.Command(s.t, proxy, program, "-d", "-c", file))
	hosting.AwaitPort(s.t, proxy, 3128)
	s.env = append(s.env, "HTTPS_PROXY=http://"+proxy.IP+":3128")
	h := s.strict()
	h.Permit(namespaces.Traffic("ip daddr " + proxy.IP + " tcp dport 3128"))
	return h
}

func (s *scene) tunnelled(h *namespaces.Host, subnet string, mtu int) *namespaces.Host {
	h.Tunnel(subnet, mtu, nearby)
	return h
}

// forwarded is a home that forwards the port, and whose host says so in its invite.
func (s *scene) forwarded() *namespaces.Host {
	h := s.home()
	h.Forward(7777, 7777)
	s.hostFlags += " --public-ip " + h.IP
	return h
}

func (s *scene) serve() { s.serveOn(s.public(), "") }

// serveOn runs backstep serve, which players know by a name for all its addresses.
func (s *scene) serveOn(h *namespaces.Host, flags string, addresses ...string) {
	if addresses == nil {
		addresses = strings.Fields(h.IP + " " + h.IP6)
	}
	s.lab.Name("server.test", addresses...)
	s.server = "http://server.test:7777"
	processes.Backstep(s.t, h, strings.Fields("serve "+flags)...).Await(s.t, "http://")
}

func (s *scene) nginx() {
	url, certificate := hosting.BehindNginx(s.t, s.lab, s.public())
	s.server, s.env = url, append(s.env, "SSL_CERT_FILE="+certificate)
}

func (s *scene) coturn() { s.server = hosting.WithCoturn(s.t, s.lab, s.public(), nearby) }

func (s *scene) referee() { s.hostFlags += " --referee" }

// change has something happen in a match that is long enough to get over it.
func (s *scene) change(what func()) { s.during, s.frames = what, 1200 }

// crash kills the guest in the match. It comes back and is sent the recording, which is
// the largest message that there is.
func (s *scene) crash() {
	s.change(func() {
		s.guestGame.Kill()
		s.guestGame.start()
	})
}

func (s *scene) start(on *namespaces.Host, format string, args ...any) *game {
	g := newGame(s.t, on, fmt.Sprintf(format, args...)+" "+s.flags)
	g.env = s.env
	g.start()
	return g
}

// play plays the match to one checksum. It returns the watcher's route, or with no
// watcher the guest's, and the time from the guest's start to the fight.
func (s *scene) play() (route string, toFight time.Duration) {
	t, frames := s.t, cmp.Or(s.frames, 420)
	if s.server != "" {
		s.hostFlags += " --server " + s.server
	}
	if s.third != nil {
		s.hostFlags += " --mode arena --players 3"
	}
	host := s.start(s.host, "host --bot 1 --frames %d %s", frames, s.hostFlags)
	all, invite := []*game{host}, host.Invite(t)
	if s.dial != "" {
		invite = "http://" + s.dial + invite[strings.Index(invite, "/r/"):]
	}
	if s.third != nil {
		all = append(all, s.start(s.third, "join %s --bot 3", invite))
	}
	var watcher *game
	if s.watcher != nil {
		watcher = s.start(s.watcher, "join %s --spectate", invite)
		watcher.Await(t, "Watching")
		all = append(all, watcher)
	}
	began := time.Now()
	guest := s.start(s.guest, "join %s --bot 2", invite)
	s.guestGame = guest
	processes.Until(t, "the fight", func() bool { return guest.recorded() > 0 || guest.Ended() })
	toFight = time.Since(began)
	if guest.recorded() == 0 {
		t.Fatalf("the guest gave up after %v", toFight)
	}
	if s.during != nil {
		time.Sleep(2 * time.Second)
		s.during()
		if host.HasResult() {
			t.Fatal("the match was over before the network changed")
		}
	}
	var sides []processes.Side
	for _, g := range append(all, guest) {
		if err := g.Wait(t); err != nil {
			t.Fatalf("%s: %v", g.args, err)
		}
		sides = append(sides, g)
	}
	processes.Agree(t, frames, sides...)
	last := cmp.Or(watcher, guest).Result(t)
	if last.Route == referee && last.Transport == webSocket {
		return refereeByWebSocket, toFight
	}
	return last.Route, toFight
}
