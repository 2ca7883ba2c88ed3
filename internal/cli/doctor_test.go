//go:build !js

package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/online/routes"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/signaling"
)

const secretCode = "ZQXJKW2345"

var (
	goodLine = virtualnet.Line{Delay: 20 * time.Millisecond}
	noUDP    = virtualnet.Line{Delay: 20 * time.Millisecond, Loss: 1}
)

// diagnose runs doctor both ways. The checks are written as their names, each
// after a minus if it failed.
func diagnose(ctx context.Context, t *testing.T, target string, status int, checks, words string) {
	t.Helper()
	var result doctorResult
	printed, text := runLine(ctx, nil, "doctor --json "+target), runLine(ctx, nil, "doctor "+target)
	t.Logf("%s", text.stdout)
	if err := json.Unmarshal([]byte(printed.stdout), &result); err != nil {
		t.Fatalf("%v in %+v", err, printed)
	}
	var got []string
	for _, check := range result.Checks {
		got = append(got, map[bool]string{false: "-"}[check.Works]+check.Name)
	}
	if strings.Join(got, " ") != checks || result.OK != (status == statusFine) {
		t.Errorf("%s: got %v and ok %v; want %s", target, got, result.OK, checks)
	}
	for _, o := range []outcome{printed, text} {
		if o.status != status || !strings.Contains(o.stdout, words) {
			t.Errorf("%s: got %+v; want status %d and %q", target, o, status, words)
		}
		// A token has its room's code in it.
		if strings.Contains(strings.ToUpper(o.stdout+o.stderr), secretCode) {
			t.Errorf("the code is in %+v", o)
		}
	}
}

func onVirtualInternet(t *testing.T, script func(*testing.T, *virtualnet.Internet)) {
	atHome(t)
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		script(t, virtualnet.New(t))
	})
}

func TestDoctorChecksAnInviteAndLeavesItsSeat(t *testing.T) {
	onVirtualInternet(t, func(t *testing.T, internet *virtualnet.Internet) {
		guest := func(line virtualnet.Line) context.Context {
			return internet.Machine(virtualnet.PortRestricted, line).Context(t.Context())
		}
		host := internet.Machine(virtualnet.Public, goodLine)
		server := fmt.Sprintf("http://%s:7777", host.IP())
		invite, flags := server+"/r/"+secretCode, " --headless --bot 1 --frames 30 --json"
		diagnose(guest(goodLine), t, invite, statusNetwork, "network -server", "nobody answers")
		runLine(guest(goodLine), nil, "join "+invite+flags).want(t, statusNetwork, "backstep doctor")

		runUntil(host.Context(t.Context()), t, "host --room "+secretCode+flags, "/r/")
		diagnose(guest(goodLine), t, invite, statusFine, "network server room direct -relay websocket", "You can play.")
		diagnose(guest(noUDP), t, invite, statusFine, "network server room -direct -relay websocket", "only over TCP")
		diagnose(routes.WebRTCOnly(guest(noUDP)), t, invite, statusNetwork, "network server room -direct -relay -websocket", "no route opened")
		diagnose(guest(goodLine), t, server+"/r/OTHER", statusNetwork, "network server -room", "no room with that code")
		diagnose(guest(goodLine), t, server, statusNetwork, "network server -room", "whole invite")
		if r := runLine(guest(goodLine), nil, "join "+invite+flags).result(t); r.Frames != 30 {
			t.Errorf("the match after the checks: %+v", r)
		}
	})
}

func TestDoctorDuringAMatch(t *testing.T) {
	onVirtualInternet(t, func(t *testing.T, internet *virtualnet.Internet) {
		host := internet.Machine(virtualnet.Public, goodLine)
		invite, flags := fmt.Sprintf("%s:7777/r/%s", host.IP(), secretCode), " --headless --bot 1 --frames 600 --json"
		runUntil(host.Context(t.Context()), t, "host --room "+secretCode+flags, "/r/")
		played := make(chan outcome)
		go func() {
			played <- runLine(internet.Machine(virtualnet.Public, goodLine).Context(t.Context()), nil, "join "+invite+flags)
		}()
		time.Sleep(3 * time.Second)
		diagnose(internet.Machine(virtualnet.Public, goodLine).Context(t.Context()), t, invite, statusFine, "network server room direct -relay websocket", "a public address")
		if r := (<-played).result(t); r.Frames != 600 {
			t.Errorf("the match: %+v", r)
		}
	})
}

func TestDoctorChecksAServerAndLeavesNoRoom(t *testing.T) {
	onVirtualInternet(t, func(t *testing.T, internet *virtualnet.Internet) {
		machine := internet.Machine(virtualnet.Public, goodLine)
		server, err := signaling.Listen(machine.Context(t.Context()), ":7777", signaling.Config{})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = server.Close() }()
		player := func(line virtualnet.Line) context.Context {
			return internet.Machine(virtualnet.Symmetric, line).Context(t.Context())
		}
		diagnose(player(goodLine), t, server.URL(), statusFine, "network server room relay websocket", "You can play.")
		diagnose(player(noUDP), t, server.URL(), statusFine, "network server room -relay websocket", "only over TCP")
		if rooms := server.Stats().Rooms; rooms != 0 {
			t.Errorf("%d rooms are left", rooms)
		}
		diagnose(player(goodLine), t, machine.IP().String(), statusNetwork, "network -server", "usual one is 7777")
		diagnose(player(goodLine), t, "https://example.invalid", statusNetwork, "network -server", "cannot be found")
		machine.SetDown(true)
		diagnose(player(goodLine), t, server.URL(), statusNetwork, "network -server", "no answer in time")
		machine.SetDown(false)
	})
}

func TestDoctorAloneContactsNobody(t *testing.T) {
	onVirtualInternet(t, func(t *testing.T, internet *virtualnet.Internet) {
		home, public := internet.Machine(virtualnet.PortRestricted, goodLine), internet.Machine(virtualnet.Public, goodLine)
		ctx, began := home.Context(t.Context()), time.Now()
		diagnose(ctx, t, "", statusFine, "network port", "this network only")
		if got := runLine(public.Context(t.Context()), nil, "doctor"); got.status != statusFine || strings.Contains(got.stdout, public.IP().String()) {
			t.Errorf("on a public address: %+v", got)
		}
		if sent := home.Sent().Datagrams + public.Sent().Datagrams; sent > 0 || time.Since(began) > 0 {
			t.Errorf("it sent %d datagrams, and waited %v", sent, time.Since(began))
		}
		runUntil(ctx, t, "host --headless", "/r/")
		diagnose(ctx, t, "", statusFine, "network -port", "--listen")
		for target, words := range map[string]string{secretCode: "needs a server", "ftp://example.org": "not like", "example.org/r/X": "4 to 12"} {
			runLine(ctx, nil, "doctor "+target).want(t, statusBadInput, words)
		}
	})
}
