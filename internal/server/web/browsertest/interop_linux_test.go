//go:build interop

package browsertest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/backstep-game/backstep/internal/testkit/hosting"
	"github.com/backstep-game/backstep/internal/testkit/namespaces"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

const shortMatch = 240 // frames

var nearby = namespaces.Line{Delay: 10 * time.Millisecond}

// chromiumOn starts it on a host of a lab, with the settings for WebRTC that a player has.
func chromiumOn(t *testing.T, host *namespaces.Host) *tab {
	return startChromium(t, chromedp.ModifyCmdFunc(host.Enter))
}

func home(lab *namespaces.Lab) *namespaces.Host { return lab.Host(namespaces.PortRestricted, nearby) }

func serveIn(t testing.TB, lab *namespaces.Lab) (url string) {
	server := lab.Host(namespaces.Public, nearby)
	processes.Backstep(t, server, "serve").Await(t, "http://")
	return "http://" + server.IP + ":7777"
}

// botOn opens a room in which a native bot waits.
func botOn(t testing.TB, host *namespaces.Host, flags string, env ...string) *processes.Process {
	return runBot(t, host, "host "+flags, env...)
}

func runBot(t testing.TB, host *namespaces.Host, command string, env ...string) *processes.Process {
	args := fmt.Sprintf("%s --headless --json --bot 1 --frames %d --timeout %v", command, shortMatch, patience)
	cmd := processes.Command(t, host, processes.Binary(), strings.Fields(args)...)
	cmd.Env = append(cmd.Env, env...)
	return processes.Start(t, cmd)
}

// finish plays the match in some tabs, and checks it against a side that is not one of
// them, and the route.
func finish(t testing.TB, route string, other processes.Side, tabs ...*tab) {
	t.Helper()
	enterFight(tabs...)
	spar(tabs...)
	agree(t, shortMatch, other, tabs[0].console)
	if got := tabs[0].console.Result(t).Route; got != route {
		t.Errorf("the route is %s; want %s", got, route)
	}
}

// joinBot is a scene in which the browser opens a native host's invite.
func (b *tab) joinBot(name, route string, host *namespaces.Host, flags string, env ...string) {
	b.scene(name, func(b *tab) {
		native := botOn(b.TB, host, flags, env...)
		b.open(native.Invite(b))
		finish(b.TB, route, native, b)
	})
}

// meetBotOnServer is two scenes with no invite: a quick match,
// and a room whose code is typed.
func (b *tab) meetBotOnServer(route string, lab *namespaces.Lab) {
	server := serveIn(b.TB, lab)
	b.scene("by quick match", func(b *tab) {
		b.quickMatch(server)
		finish(b.TB, route, runBot(b.TB, home(lab), "quick --server "+server), b)
	})
	b.scene("by a bare code", func(b *tab) {
		native := botOn(b.TB, home(lab), "--room DUEL --server "+server)
		native.Invite(b)
		b.open(server + "/")
		b.reach("title")
		b.pick("Play online", "Join with an invite")
		b.reach("entry")
		b.press("KeyD", "KeyU", "KeyE", "KeyL", "Enter")
		finish(b.TB, route, native, b)
	})
}

func TestFirefoxJoinsANativeHost(t *testing.T) {
	lab := namespaces.New(t)
	player, friend := home(lab), home(lab)
	friend.Forward(17777, 7777)
	lab.Name("friend.test", friend.IP)
	server, certificate := hosting.BehindNginx(t, lab, lab.Host(namespaces.Public, nearby))
	b := firefoxOn(t, player)

	b.joinBot("on one LAN", "direct", player.Neighbour(), "")
	b.scene("by a name and a forwarded port", func(b *tab) {
		native := botOn(b.TB, friend, "--room TEST")
		native.Invite(b)
		b.open("http://friend.test:17777/r/TEST")
		finish(b.TB, "direct", native, b)
	})
	b.meetBotOnServer("direct", lab)
	player.Block(namespaces.UDP)
	b.joinBot("with no UDP", "websocket", lab.Host(namespaces.Public, nearby), "")
	player.Permit("tcp dport 443")
	b.joinBot("with only 443, refereed", "referee", friend, "--referee --server "+server, "SSL_CERT_FILE="+certificate)
}

func TestFirefoxLosesNothing(t *testing.T) {
	player := home(namespaces.New(t))
	firefoxOn(t, player).losesNothing(player)
}

func TestChromiumJoinsANativeHost(t *testing.T) {
	lab := namespaces.New(t)
	player, friend := home(lab), lab.Host(namespaces.Symmetric, nearby)
	server, certificate := hosting.BehindNginx(t, lab, lab.Host(namespaces.Public, nearby))
	b, trust := chromiumOn(t, player), "SSL_CERT_FILE="+certificate

	b.joinBot("relayed, behind nginx", "relay", friend, "--server "+server, trust)
	b.meetBotOnServer("direct", lab)
	player.Permit("tcp dport 443")
	b.joinBot("with only 443", "websocket", friend, "--server "+server, trust)
	b.scene("with only 443, watching", func(b *tab) {
		native := botOn(b.TB, friend, "--server "+server, trust)
		b.open(native.Invite(b) + "?spectate")
		b.console.Await(b, "Watching the room")
		b.reach("menu")
		runBot(b.TB, home(lab), "join "+native.Invite(b), trust)
		agree(b, shortMatch, native, b.console)
	})
}

// Debian builds WebKit with no WebRTC, so the room's WebSocket is its only route.
func TestWebKitJoinsANativeHost(t *testing.T) {
	lab := namespaces.New(t)
	b := webKitOn(t, home(lab))
	b.joinBot("by invite", "websocket", lab.Host(namespaces.Public, nearby), "")
	b.meetBotOnServer("websocket", lab)
}

func TestBrowsersPlayEachOther(t *testing.T) {
	lab := namespaces.New(t)
	server := serveIn(t, lab)
	chromium, firefox := chromiumOn(t, home(lab)), firefoxOn(t, home(lab))

	chromium.open(fmt.Sprint(server, "/?host&frames=", shortMatch))
	firefox.open(chromium.console.Invite(t))
	finish(t, "direct", chromium.console, firefox, chromium)
	chromium.leave()
	firefox.leave()

	firefox.quickMatch(server)
	chromium.quickMatch(server)
	finish(t, "direct", chromium.console, firefox, chromium)
}

func (b *tab) quickMatch(server string) {
	b.open(fmt.Sprint(server, "/?frames=", shortMatch))
	b.reach("title")
	b.pick("Play online")
	b.pick("Quick match")
}
