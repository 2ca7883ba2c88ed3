package cli

import (
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/namespaces"
)

func TestAHostPrintsItsOtherAddresses(t *testing.T) {
	atHome(t)
	home := namespaces.New(t).Host(namespaces.PortRestricted, namespaces.Line{})
	home.Tunnel("10.8.0", 1400, namespaces.Line{})
	for flags, want := range map[string]string{
		"":                                "which --addresses prints",
		"--addresses":                     "Also at 10.8.0.2:7777/r/TEST (VPN, tun0)",
		"--addresses --listen 10.8.0.2:1": "no other address",
		"--public-ip " + home.IP:          "A browser on this network may need " + home.Inside + ":7777/r/TEST\n",
	} {
		got, finish := runUntil(home.Context(t.Context()), t, "host --headless --room TEST "+flags, want)
		if finish(); strings.Count(got, "http://") > 1 {
			t.Errorf("a script would find two invites in %q", got)
		}
	}
}

func TestDoctorInAHomeWithNoHairpin(t *testing.T) {
	atHome(t)
	lab := namespaces.New(t)
	home := lab.Host(namespaces.PortRestricted, namespaces.Line{})
	home.Forward(7777, 7777)
	runUntil(home.Context(t.Context()), t, "host --headless --room "+secretCode+" --public-ip "+home.IP, "/r/")
	invite := "http://" + home.IP + ":7777/r/" + secretCode + "#" + home.Inside
	diagnose(home.Neighbour().Context(t.Context()), t, invite, statusFine, "network -server local room direct -relay websocket", "connection refused")
	diagnose(lab.Host(namespaces.Symmetric, namespaces.Line{}).Context(t.Context()), t, invite, statusFine, "network server -local room direct -relay websocket", "not tried")
	diagnose(lab.Alone().Context(t.Context()), t, "", statusNetwork, "-network port", "Connect to a network")
}
