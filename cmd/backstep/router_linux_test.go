//go:build interop

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/namespaces"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// miniupnpd takes the ranges for documentation as private, so its line has an
// ordinary one. Like all of a lab, it is joined to nothing.
const (
	publicLine  = "11.0.0"
	carrierLine = "100.64.0"
)

// Which of its two protocols miniupnpd speaks.
var routerProtocols = map[string]string{
	"UPnP":    "enable_upnp=yes\nenable_natpmp=no",
	"NAT-PMP": "enable_upnp=no\nenable_natpmp=yes",
}

// homeWithMiniupnpd returns a host behind that router, and one beside the router.
func homeWithMiniupnpd(t *testing.T, line, protocols string) (home, outside *namespaces.Host) {
	program := processes.Need(t, "miniupnpd", "miniupnpd-nftables")
	router := namespaces.New(t).Host(namespaces.Public, namespaces.Line{}).Behind(namespaces.PortRestricted, line)
	home = router.Behind(namespaces.PortRestricted, "192.168.1")
	router.Filter(`table inet filter {
		chain miniupnpd {}
		chain prerouting_miniupnpd {}
		chain postrouting_miniupnpd {}
		chain prerouting { type nat hook prerouting priority dstnat - 1; jump prerouting_miniupnpd; }
	}`)
	dir := t.TempDir()
	config := filepath.Join(dir, "miniupnpd.conf")
	text := "ext_ifname=eth0\nlistening_ip=lan\nsecure_mode=yes\nuuid=00000000-0000-0000-0000-000000000001\n" + protocols + "\n"
	if err := os.WriteFile(config, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	processes.Start(t, processes.Command(t, router, program, "-d", "-f", config, "-P", filepath.Join(dir, "pid"))).Await(t, "(?i)listening")
	return home, router.Neighbour()
}

func forwards(t *testing.T, home *namespaces.Host) int {
	out, err := home.Router().Command(t.Context(), "nft", "list chain inet filter prerouting_miniupnpd").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return strings.Count(string(out), "dnat ")
}

func startBot(t *testing.T, on processes.Machine, format string, args ...any) *processes.Process {
	return processes.Backstep(t, on, strings.Fields(fmt.Sprintf(format, args...)+" --headless --bot 1 --frames 60 --json")...)
}

// routersAnswer returns the line that says what came of --open-port.
func routersAnswer(t *testing.T, host *processes.Process) string {
	return strings.TrimSpace(host.Await(t, `The (router opened|port was not).*\n`))
}

func TestMiniupnpdOpensThePortForFriendsInsideAndOutside(t *testing.T) {
	for name, protocols := range routerProtocols {
		t.Run(name, func(t *testing.T) {
			home, outside := homeWithMiniupnpd(t, publicLine, protocols)
			host := startBot(t, home, "host --open-port --room TEST --mode arena --players 3")
			invite := "http://" + publicLine + ".2:7777/r/TEST#" + home.Inside
			if said := routersAnswer(t, host); !strings.HasSuffix(said, " "+invite) || forwards(t, home) != 2 {
				t.Fatalf("%s; want %s and two forwards", said, invite)
			}
			processes.Agree(t, 60, host, startBot(t, outside, "join %s", invite), startBot(t, home.Neighbour(), "join %s", invite))
			if err := host.Wait(t); err != nil || forwards(t, home) != 0 {
				t.Errorf("the host ended with %v, and left %d forwards", err, forwards(t, home))
			}
		})
	}
}

func TestMiniupnpdBehindCarrierNAT(t *testing.T) {
	for name, protocols := range routerProtocols {
		t.Run(name, func(t *testing.T) {
			home, _ := homeWithMiniupnpd(t, carrierLine, protocols)
			said := routersAnswer(t, startBot(t, home, "host --open-port"))
			if !strings.Contains(said, "provider shares") || !strings.Contains(said, "through a server") || forwards(t, home) != 0 {
				t.Error(said)
			}
		})
	}
}

func TestMiniupnpdIsFoundThoughAnInterfaceCannotSend(t *testing.T) {
	home, _ := homeWithMiniupnpd(t, publicLine, routerProtocols["UPnP"])
	home.Configure("link add second type bridge\naddress add 10.0.3.7/24 dev second\nlink set second up")
	home.Filter("table ip mute { chain out { type filter hook output priority filter; ip saddr 10.0.3.7 drop; }; }")
	if said := routersAnswer(t, startBot(t, home, "host --open-port")); !strings.Contains(said, "opened the port") {
		t.Error(said)
	}
}

func TestMiniupnpdKeepsAPortForTheFirstWhoAsked(t *testing.T) {
	for name, protocols := range routerProtocols {
		t.Run(name, func(t *testing.T) {
			home, _ := homeWithMiniupnpd(t, publicLine, protocols)
			routersAnswer(t, startBot(t, home, "host --open-port"))
			said := routersAnswer(t, startBot(t, home.Neighbour(), "host --open-port"))
			if !strings.Contains(said, "another machine") || forwards(t, home) != 2 {
				t.Errorf("%s, with %d forwards", said, forwards(t, home))
			}
		})
	}
}
