//go:build !js

package app

import (
	"io"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/signaling"
)

// serve starts a server, and returns its HOST:PORT.
func (two pair) serve() string {
	machine := two.internet.Machine(virtualnet.Public, virtualnet.Line{})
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
	if err := netp2p.Referee(server, netp2p.RefereeConfig{MaxRooms: 4}, match.NewReferee(match.Options{Rules: builtin}, archive, log).Run); err != nil {
		two.host.Fatal(err)
	}
	return machine.IP().String() + ":7777"
}

// toLobby goes from the title screen to a server's lobby, naming it on the way.
func (p *player) toLobby(server string) *lobby {
	p.pick(&at[*title](p).menu, "Lobby")
	l := at[*lobby](p)
	p.enter(1)
	p.write(server)
	p.enter(1)
	p.until("the server's answer", func() bool { return l.listed })
	return l
}

func TestTourLobby(t *testing.T) {
	online(t, launch.Request{}, launch.Request{}, func(two pair) {
		host, guest, server := two.host, two.guest, two.serve()
		ours, theirs := host.toLobby(server), guest.toLobby("http://"+server+"/r/SOMEROOM")
		if saved, err := settings.Read(guest.app.settings.Path); err != nil || saved.Server != "http://"+server {
			guest.Errorf("the remembered server is %q, %v", saved.Server, err)
		}
		host.pick(&ours.menu, "Open a duel")
		host.inviteOnceOpen()
		if host.wait(2 * listSeconds * sim.FrameRate); len(theirs.rooms) != 0 || theirs.problem != nil {
			host.Errorf("with one private room the list is %+v, %v", theirs.rooms, theirs.problem)
		}
		host.tap(input.KeyEscape)
		host.set(&ours.menu, "List my room", "On")
		host.set(&ours.menu, "Referee", "On")
		host.look("lobby")
		host.pick(&ours.menu, "Open a duel")
		guest.pick(&theirs.menu, "Public rooms")
		list := at[*roomList](guest)
		guest.until("a room", func() bool { return len(list.shown) > 0 })
		guest.look("rooms")
		host.look("host-public")
		if item := list.menu.Focused(); item.Label != "Ann" || item.Value() != "1 of 2  ·  refereed" {
			guest.Errorf("the room is listed as %q, %q", item.Label, item.Value())
		}
		guest.enter(2)
		reach[*selectScreen](host)
		reach[*selectScreen](guest)
		m, _ := two.begin()

		watcher := two.add(launch.Request{}, nil)
		watcher.pick(&watcher.toLobby(server).menu, "Public rooms")
		watcher.enter(1)
		watcher.pick(&at[*dialog](watcher).menu, "Watch")
		reach[*fight](watcher)

		view := at[*fight](host).view
		host.tap(input.KeyF3, input.KeyF5, input.KeyF6)
		host.spar(m, 0, 150, host.holdKeys)
		host.look("ghosts")
		if m.Stats().Route != "referee" || view.frame.Ghosts == nil || view.frame.Ghosts.Frame >= view.frame.Current.Frame || !view.NoSmoothing {
			host.Errorf("by route %q the view has ghosts %v", m.Stats().Route, view.frame.Ghosts != nil)
		}
		host.tap(input.KeyEscape)
		host.pick(&at[pauseMenu](host).menu, "Netcode view")
		host.set(&at[*dialog](host).menu, "Prediction", "Off")
		host.tap(input.KeyEscape, input.KeyEscape)
		if host.paint(); view.frame.Current.Frame != m.Confirmed().Frame || m.State().Frame == m.Confirmed().Frame {
			host.Errorf("with no prediction frame %d is drawn, and %d is settled", view.frame.Current.Frame, m.Confirmed().Frame)
		}
		host.spar(m, 0, 1<<20, host.holdKeys)
		for _, p := range []*player{host, guest, watcher} {
			if r := reach[*results](p); r.winner != 0 || r.fight.match.Checksum() != m.Checksum() {
				p.Errorf("the result is %+v", r.fight.match.Result())
			}
		}
		guest.wait(40)
		guest.pick(&at[*results](guest).menu, "Copy replay link")
		if link := <-guest.copied; link != "http://"+server+"/?replay=kept.bsr" {
			guest.Errorf("the link is %q", link)
		}
		guest.until("a word about it", func() bool { return guest.app.toast.text == "Link copied" })
		guest.look("results-link")
	})
}

func TestTourRefereeRepairsAGame(t *testing.T) {
	online(t, launch.Request{}, planted, func(two pair) {
		host, guest := two.host, two.guest
		host.app.host(match.Room{Server: two.serve(), Referee: true})
		two.meet()
		_, wrong := two.begin()
		guest.until("the repair", func() bool { return strings.Contains(guest.app.toast.text, "referee corrected") })
		at[*fight](guest)
		guest.look("repaired")
		guest.tap(input.KeyF2)
		guest.look("repair-report")
		repairs := at[*logView](guest).app.log.Text()
		if want := report.Plain(wrong.Repairs()[0].Report); !strings.Contains(want, "fighter[1].meter") || !strings.Contains(repairs, want) {
			guest.Errorf("the console has\n%s\nwant\n%s", repairs, want)
		}
		if text := host.app.log.Text(); strings.Contains(text, "fighter[1].meter") {
			host.Errorf("the game that was right has\n%s", text)
		}
	})
}

func TestTourHostingOffersTheRememberedServer(t *testing.T) {
	online(t, launch.Request{}, launch.Request{}, func(two pair) {
		host, server := two.host, two.serve()
		host.toLobby(server)
		host.tap(input.KeyEscape)
		for _, mode := range []string{"Host online", "Arena"} {
			for _, place := range []string{"On the server", "On this machine"} {
				host.pick(&at[*title](host).menu, mode)
				if plan, ok := host.app.top().(*arenaScreen); ok {
					host.set(&plan.menu, "Player 2", "Friend online")
					host.pick(&plan.menu, "Start")
				}
				host.look("host-where")
				host.pick(&at[*dialog](host).menu, place)
				invite, party := host.inviteOnceOpen(), at[*room](host).party
				if strings.Contains(invite, server) != (place == "On the server") || (party.Slots() == sim.MaxPlayers) != (mode == "Arena") {
					host.Errorf("%s, %s: the invite is %s, for %d fighters", mode, place, invite, party.Slots())
				}
				host.app.toTitle()
			}
		}
	})
}

func TestTourQuickMatch(t *testing.T) {
	online(t, launch.Request{}, launch.Request{}, func(two pair) {
		host, guest, server := two.host, two.guest, two.serve()
		host.toLobby(server)
		host.enter(1)
		host.wait(200)
		host.look("quick-match")
		if at[*trainingScreen](host); host.app.badge == "" {
			host.Error("nothing says that the search goes on")
		}
		guest.toLobby(server)
		guest.enter(1)
		reach[*selectScreen](host)
		reach[*selectScreen](guest)
		two.begin()
	})
}

func TestLobbyNeedsAServerAndSaysWhatIsWrongWithOne(t *testing.T) {
	online(t, launch.Request{}, launch.Request{}, func(two pair) {
		host := two.host
		host.pick(&at[*title](host).menu, "Lobby")
		host.pick(&at[*lobby](host).menu, "Quick match")
		if news := at[*lobby](host).news(); !strings.Contains(news, "no server") {
			host.Errorf("the lobby says %q", news)
		}
		if l := two.guest.toLobby("not a server"); l.problem == nil || !strings.Contains(l.news(), "not a server") {
			host.Errorf("the lobby says %q", l.news())
		}
	})
}

func TestTourCodes(t *testing.T) {
	online(t, launch.Request{}, launch.Request{}, func(two pair) {
		// Behind NATs, only STUN lets the two find each other.
		stun := two.serve()
		var ends [2]*player
		for i := range ends {
			p := two.add(launch.Request{}, two.internet.Machine(virtualnet.PortRestricted, virtualnet.Line{}))
			ends[i], p.app.stunServer = p, stun
			if servers := p.app.codeOptions().ICEServers; len(servers) != 0 {
				p.Errorf("without opting in, the game would ask %v", servers)
			}
			p.pick(&at[*title](p).menu, "Lobby")
			p.pick(&at[*lobby](p).menu, "Play with no server")
			p.set(&at[*dialog](p).menu, "Public STUN", "On")
		}
		host, guest := ends[0], ends[1]
		send := func(from, to *player) {
			from.inviteOnceOpen()
			from.tap(input.KeyC)
			code := <-from.copied
			to.copied <- code[:60] + "\r\n  " + code[60:]
			to.reading.Held[input.KeyControlLeft] = true
			to.tap(input.KeyV)
			to.reading.Held[input.KeyControlLeft] = false
			to.enter(1)
		}
		host.look("codes")
		host.pick(&at[*dialog](host).menu, "Make an offer")
		guest.pick(&at[*dialog](guest).menu, "Answer an offer")
		send(host, guest)
		host.look("offer")

		room := at[*room](host)
		guest.inviteOnceOpen()
		host.pick(&room.menu, "Paste the reply")
		host.write("hello")
		if host.enter(1); !strings.Contains(at[*entry](host).problem, "REPLY1") {
			host.Errorf("the problem is %q", at[*entry](host).problem)
		}
		send(guest, host)
		reach[*selectScreen](host)
		reach[*selectScreen](guest)
		if m, _ := (pair{host: host, guest: guest}).begin(); room.party.Phase() != match.Playing || m.Stats().Route != "direct" {
			host.Errorf("the party is %v, by route %q", room.party.Phase(), m.Stats().Route)
		}
	})
}
