//go:build !js

package app

import (
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/learn"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/internal/text/report"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

// serve starts a server, and returns its HOST:PORT.
func (two pair) serve() string {
	machine := two.internet.Machine(virtualnet.Public, virtualnet.Line{})
	two.serveOn(machine)
	return machine.IP().String() + ":7777"
}

func (two pair) serveOn(machine *virtualnet.Machine) *signaling.Server {
	ctx := machine.Context(two.host.Context())
	server, err := signaling.Listen(ctx, ":7777", signaling.Config{})
	if err != nil {
		two.host.Fatal(err)
	}
	two.host.Cleanup(func() { _ = server.Close() })
	log, folder := slog.New(slog.DiscardHandler), two.host.TempDir()
	archive := func(string, bool) (string, io.WriteCloser, error) {
		file, err := os.CreateTemp(folder, "")
		return "kept.bsr", file, err
	}
	if err := netp2p.Referee(server, netp2p.RefereeConfig{MaxRooms: 4}, netplay.NewReferee(netplay.Options{Options: match.Options{Rules: builtin}}, archive, log).Run); err != nil {
		two.host.Fatal(err)
	}
	return server
}

// toLobby goes from the title screen to a server's lobby, naming it on the way.
func (p *player) toLobby(server string) {
	p.pick("Play online", "Server", "Address")
	p.write(server)
	p.enter(1)
	p.tap(input.KeyEscape)
	p.until("the server's answer", func() bool { return !p.shows("Asking the server") })
}

func TestTourLobby(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		host, guest, server := two.host, two.guest, two.serve()
		host.toLobby(server)
		guest.toLobby("http://" + server + "/r/SOMEROOM")
		if saved, err := settings.Read(filepath.Join(guest.home, "settings.toml")); err != nil || saved.Server != "http://"+server {
			guest.Errorf("the remembered server is %q, %v", saved.Server, err)
		}
		host.pick("Invite a friend")
		host.inviteOnceOpen()
		host.wait(10 * sim.FrameRate) // the list is asked for twice
		guest.sees("has no public rooms")
		host.tap(input.KeyEscape)
		host.pick("Server")
		host.set("List my room", "On")
		host.set("Referee", "On")
		host.look("server")
		host.tap(input.KeyEscape)
		host.look("lobby")
		host.pick("Invite a friend")
		guest.pick("Public rooms")
		guest.await("Join or watch")
		guest.look("rooms")
		host.look("host-public")
		guest.sees("1 of 2  ·  refereed Ann")
		guest.enter(2)
		reach[*selection.Screen](host)
		reach[*selection.Screen](guest)
		m, _ := two.begin()

		watcher := two.add(launch.Request{}, nil)
		watcher.toLobby(server)
		watcher.pick("Public rooms")
		watcher.enter(1)
		watcher.pick("Watch")
		reach[*fight.Screen](watcher)

		view := at[*fight.Screen](host).View
		host.tap(input.KeyF3, input.KeyF5, input.KeyF6)
		host.spar(m, 0, 150, host.holdKeys)
		host.look("ghosts")
		if m.Stats().Route != "referee" || view.Frame.Ghosts == nil || view.Frame.Ghosts.Frame() >= view.Frame.Current.Frame() || !view.NoSmoothing {
			host.Errorf("by route %q the view has ghosts %v", m.Stats().Route, view.Frame.Ghosts != nil)
		}
		host.tap(input.KeyEscape)
		host.pick("Netcode view")
		host.set("Prediction", "Off")
		host.tap(input.KeyEscape, input.KeyEscape)
		if host.paint(); view.Frame.Current.Frame() != int(m.Confirmed().Frame) || m.State().Frame == m.Confirmed().Frame {
			host.Errorf("with no prediction frame %d is drawn, and %d is settled", view.Frame.Current.Frame(), m.Confirmed().Frame)
		}
		host.spar(m, 0, 1<<20, host.holdKeys)
		for _, p := range []*player{host, guest, watcher} {
			p.seesWinner(0)
			if p.match().Checksum() != m.Checksum() {
				p.Errorf("the result is %+v", p.match().Result())
			}
		}
		guest.wait(40)
		guest.pick("Copy replay link")
		if link := <-guest.copied; link != "http://"+server+"/?replay=kept.bsr" {
			guest.Errorf("the link is %q", link)
		}
		guest.await("Link copied")
		guest.look("results-link")
	})
}

func TestTourRefereeRepairsAGame(t *testing.T) {
	connect(t, launch.Request{}, planted, func(two pair) {
		host, guest := two.host, two.guest
		host.hostAt(netplay.Room{Server: two.serve(), Referee: true})
		two.meet()
		_, wrong := two.begin()
		guest.await("referee corrected")
		at[*fight.Screen](guest)
		guest.look("repaired")
		guest.tap(input.KeyF2)
		guest.look("repair-report")
		guest.sees("Console")
		repairs := guest.shell.Console.Text()
		if want := report.Plain(wrong.Repairs()[0].Report); !strings.Contains(want, "fighter[1].meter") || !strings.Contains(repairs, want) {
			guest.Errorf("the console has\n%s\nwant\n%s", repairs, want)
		}
		if text := host.shell.Console.Text(); strings.Contains(text, "fighter[1].meter") {
			host.Errorf("the game that was right has\n%s", text)
		}
	})
}

func TestRoomsOpenOnTheRememberedServerUnlessToldOtherwise(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		host, server := two.host, two.serve()
		host.toLobby(server)
		for _, place := range []string{"The server", "This machine"} {
			for _, way := range [][]string{{"Play online", "Invite a friend"}, {"Arena"}} {
				host.shell.ToTitle()
				host.pick("Play online", "Server")
				host.set("Open rooms on", place)
				host.shell.ToTitle()
				if host.pick(way...); way[0] == "Arena" {
					host.set("Player 2", "Friend online")
					host.pick("Start")
				}
				invite := host.inviteOnceOpen()
				two.add(launch.Request{Screen: launch.Join, Invite: invite}, nil)
				reach[*selection.Screen](host)
				if strings.Contains(invite, server) != (place == "The server") || (strings.Count(host.text(), "CPU") == 2) != (way[0] == "Arena") {
					host.Errorf("%s, %s: the invite is %s, and the screen says %q", way, place, invite, host.text())
				}
			}
		}
	})
}

// acceptOpponent waits to be asked about a stranger, and says yes.
func (p *player) acceptOpponent() {
	p.await("Opponent found")
	p.wait(40)
	p.enter(1)
	at[*selection.Screen](p)
}

func TestTourQuickMatch(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		host, guest, server := two.host, two.guest, two.serve()
		host.toLobby(server)
		host.pick("Quick match")
		host.wait(200)
		host.look("quick-match")
		if at[*learn.Training](host); !host.shows("Looking for an opponent…") {
			host.Error("nothing says that the search goes on")
		}
		guest.toLobby(server)
		guest.pick("Quick match")
		guest.await("Opponent found")
		guest.wait(40)
		guest.look("quick-match-asks")
		if ping, _ := strconv.Atoi(guest.find(`ping (\d+) ms ± \d+ +· +direct +· +delay \d`)); ping < 75 || ping > 110 {
			host.Errorf("the round trip is 90 ms, and the screen says %q", guest.text())
		}
		guest.pick("Find another")
		host.await("Looking for an opponent")

		// With a limit, the same opponent is passed over unasked.
		near := two.add(launch.Request{}, nil)
		near.shell.Settings.MaxPing, guest.running = 60, false
		near.toLobby(server)
		near.pick("Quick match")
		near.until("the refusal", func() bool { return strings.Contains(near.shell.Console.Text(), "Passed over an opponent") })
		near.shell.ToTitle()
		host.wait(2 * sim.FrameRate)
		guest.running = true
		host.acceptOpponent()
		guest.acceptOpponent()
		two.begin()
	})
}

func TestTheCommandLineAsksForAQuickMatch(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		server := two.serve()
		stranger := two.add(launch.Request{Screen: launch.Quick, Room: netplay.Room{Server: server}}, nil)
		two.host.toLobby(server)
		two.host.pick("Quick match")
		two.host.acceptOpponent()
		stranger.acceptOpponent()
	})
}

func TestLobbyNeedsAServerAndSaysWhatIsWrongWithOne(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		host := two.host
		host.pick("Play online", "Quick match")
		host.sees("The game comes with no server")
		two.guest.toLobby("not a server")
		if two.guest.find(`Status (.*not a server)`) == "" {
			host.Errorf("the lobby says %q", two.guest.text())
		}
	})
}

func TestTourCodes(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		// Behind NATs, only STUN lets the two find each other.
		stun := two.serve()
		var ends [2]*player
		for i := range ends {
			p := two.add(launch.Request{}, two.internet.Machine(virtualnet.PortRestricted, virtualnet.Line{}))
			ends[i], p.game.online.STUNServer = p, stun
			p.pick("Play online", "Play with no server")
			p.set("Public STUN", "On")
		}
		host, guest := ends[0], ends[1]
		send := func(from, to *player) {
			from.await("Waiting for your friend")
			from.tap(input.KeyC)
			code := <-from.copied
			to.paste(code[:60]+"\r\n  "+code[60:], input.KeyControlLeft)
			to.enter(1)
		}
		host.look("codes")
		host.pick("Make an offer")
		guest.pick("Answer an offer")
		send(host, guest)
		host.look("offer")

		guest.await("Waiting for your friend")
		host.pick("Paste the reply")
		host.write("hello")
		host.enter(1)
		at[*shell.Entry](host)
		host.sees("REPLY1")
		send(guest, host)
		reach[*selection.Screen](host)
		reach[*selection.Screen](guest)
		if m, _ := (pair{host: host, guest: guest}).begin(); m.Over() || m.Stats().Route != "direct" {
			host.Errorf("the match is over: %v, by route %q", m.Over(), m.Stats().Route)
		}
	})
}

func TestJoinTakesABareCodeOnTheKnownServer(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		guest, server := two.guest, two.serve()
		host := two.add(launch.Request{Screen: launch.Host, Room: netplay.Room{Server: server, Code: "DOJO"}}, nil)
		host.inviteOnceOpen()
		watchByCode := func(p *player) {
			p.pick("Play online", "Join with an invite")
			p.write("dojo")
			p.click("Watch")
		}
		watchByCode(guest)
		guest.sees("a code alone needs a server")
		guest.shell.ToTitle()
		guest.toLobby(server)
		guest.shell.ToTitle()
		watchByCode(guest)
		guest.await("Waiting for a match to watch")

		// A page's own server is given to it like this.
		page := two.add(launch.Request{Room: netplay.Room{Server: server}}, nil)
		watchByCode(page)
		page.await("Waiting for a match to watch")
	})
}
