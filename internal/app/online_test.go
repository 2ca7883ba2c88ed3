package app

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/app/title"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/testkit/virtualnet"
)

// pair is two games on real pion, over a simulated internet in virtual time.
type pair struct {
	host, guest               *player
	hostMachine, guestMachine *virtualnet.Machine
	internet                  *virtualnet.Internet
	// add opens another game, on a new machine if none is given.
	add func(launch.Request, *virtualnet.Machine) *player
	// open is add with a folder of the caller's.
	open func(home string, request launch.Request, machine *virtualnet.Machine) *player
}

func connect(t *testing.T, hostRequest, guestRequest launch.Request, script func(pair)) {
	sit(t, launch.Request{}) // the art is painted in real time
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		internet, line := virtualnet.New(t), virtualnet.Line{Delay: 45 * time.Millisecond, Loss: 0.02}
		two := pair{internet: internet, hostMachine: internet.Machine(virtualnet.Public, line), guestMachine: internet.Machine(virtualnet.Public, line)}
		hostRequest.Room.Code, hostRequest.Options.Name, guestRequest.Options.Name = "TEST", "Ann", "Bo"
		var players []*player
		two.add = func(request launch.Request, machine *virtualnet.Machine) *player {
			return two.open(t.TempDir(), request, machine)
		}
		two.open = func(home string, request launch.Request, machine *virtualnet.Machine) *player {
			if machine == nil {
				machine = internet.Machine(virtualnet.Public, line)
			}
			p := sitAt(machine.Context(t.Context()), t, home, request)
			p.machine, p.request = machine, request
			players = append(players, p)
			p.frame = func() {
				time.Sleep(match.Frame)
				for _, p := range players {
					p.tick(time.Now())
				}
			}
			return p
		}
		two.host, two.guest = two.add(hostRequest, two.hostMachine), two.add(guestRequest, two.guestMachine)
		script(two)
	})
}

// inviteOnceOpen waits for the screen to show an invite, and returns it.
func (p *player) inviteOnceOpen() string {
	p.Helper()
	p.await("Invite http://")
	return p.find(`Invite (http://\S+)`)
}

// paste puts text on the clipboard, and presses a Ctrl key and V.
func (p *player) paste(text string, control input.Key) {
	p.copied <- text
	p.reading.Held[control] = true
	p.tap(input.KeyV)
	p.reading.Held[control] = false
}

// hostAt opens a room as the command line would.
func (p *player) hostAt(where netplay.Room) {
	p.game.online.Here = where
	p.game.online.Host(where.Format, where.Seats)
}

// meet takes both from the title screen to the select screen, with the invite copied and pasted.
func (two pair) meet() string {
	host, guest := two.host, two.guest
	if _, ok := host.shell.Top().(*title.Screen); ok {
		host.pick("Play online", "Invite a friend")
	}
	invite := host.inviteOnceOpen()
	host.tap(input.KeyC)
	host.look("host")
	guest.pick("Play online", "Join with an invite")
	guest.paste(" "+<-host.copied+"\r\n", input.KeyControlRight)
	guest.look("join")
	guest.enter(1)
	reach[*selection.Screen](host)
	reach[*selection.Screen](guest)
	return invite
}

func (two pair) begin() (host, guest *match.Match) {
	two.guest.enter(1)
	two.host.enter(2)
	return reach[*fight.Screen](two.host).Match, reach[*fight.Screen](two.guest).Match
}

func TestTourOnline(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		host, guest := two.host, two.guest
		two.meet()
		guest.tap(input.KeyA)
		host.tap(input.KeyD, input.KeyEnter, input.KeyA)
		host.wait(30)
		if fighter, stage, _ := at[*selection.Screen](guest).Choice(0); fighter.Character != 1 || stage != 2 || !guest.shows("Ann "+builtin.Characters[1].Name) {
			guest.Errorf("the guest sees fighter %v on stage %d: %q", fighter, stage, guest.text())
		}
		guest.look("select-online")
		host.enter(1)
		guest.enter(1)
		m, theirs := reach[*fight.Screen](host).Match, reach[*fight.Screen](guest).Match
		if setup := theirs.Setup(); setup.Players[0].Character != 1 || setup.Players[1].Character != 5 || setup.Stage != 2 {
			host.Errorf("the set-up is %+v", setup)
		}

		guest.tap(input.KeyEscape)
		guest.reading.Unfocused = true
		before := theirs.State().Frame
		if host.spar(m, 0, 400, host.holdKeys); theirs.State().Frame < before+350 {
			host.Errorf("beneath the menu and another window, the match went from frame %d to %d", before, theirs.State().Frame)
		}
		host.look("fight-online")
		guest.reading.Unfocused = false
		guest.tap(input.KeyEscape)
		host.spar(m, 0, 1<<20, host.holdKeys)
		host.seesWinner(0)
		guest.seesWinner(0)
		if m.Checksum() != theirs.Checksum() || theirs.Result().Rollbacks == 0 {
			host.Fatalf("the results are %+v and %+v", m.Result(), theirs.Result())
		}

		guest.enter(1)
		host.wait(30)
		host.look("results-online")
		host.sees("Bo wants a rematch!")
		host.enter(1)
		if reach[*fight.Screen](host).Match == m || reach[*fight.Screen](guest).Match == theirs {
			host.Error("the rematch is no new match")
		}

		guest.tap(input.KeyEscape)
		guest.pick("Leave", "Leave")
		at[*title.Screen](guest)
		host.until("the news", func() bool { return host.find(`(Bo left\.)`) != "" })
		host.look("left")
		host.wait(sim.FrameRate)
		host.pick("Leave")
		at[*title.Screen](host)
	})
}

// planted is a game that goes wrong at frame 200.
var planted = launch.Request{Options: netplay.Options{Options: match.Options{Step: func(rules *sim.Rules, s *sim.State, inputs []sim.Input, scratch *sim.Scratch) {
	if sim.Step(rules, s, inputs, scratch); s.Frame == 200 {
		s.Fighters[1].Meter++
	}
}}}}

func TestTourDesyncOpensTheConsole(t *testing.T) {
	connect(t, launch.Request{Screen: launch.Host}, planted, func(two pair) {
		two.meet()
		two.begin()
		for _, p := range []*player{two.host, two.guest} {
			p.await("Console")
			for _, want := range []string{"Connected to", "frame 200", "fighter[1].meter"} {
				if text := p.shell.Console.Text(); !strings.Contains(text, want) {
					p.Errorf("the console lacks %q:\n%s", want, text)
				}
			}
		}
		host := two.host
		host.look("console")
		host.enter(1)
		host.wait(30)
		host.look("desync")
		if desync, ok := errors.AsType[*match.Desync](host.game.shutDown()); !ok || desync.Frame != 200 {
			host.Errorf("the command line is told %v", host.game.verdict)
		}
	})
}

func TestTourSilentPeerIsCountedDown(t *testing.T) {
	connect(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		two.meet()
		host := two.host
		m, _ := two.begin()
		host.wait(200)
		two.guestMachine.SetDown(true)
		defer two.guestMachine.SetDown(false)
		host.wait(4 * sim.FrameRate)
		host.look("countdown")
		if left := host.countdown(); left != 11 && left != 12 {
			host.Errorf("after 4 s of silence the countdown is at %d", left)
		}
		host.until("the end", m.Over)
		host.wait(sim.FrameRate)
		if text := host.text(); host.find(`(connection to Bo was lost)`) == "" {
			host.Errorf("the host is told %q", text)
		}
		if _, ok := errors.AsType[*failure.Failure](host.game.verdict); !ok {
			host.Errorf("the command line is told %v", host.game.verdict)
		}
	})
}

func TestBadInvitesAreExplainedAndKept(t *testing.T) {
	connect(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		guest, invite := two.guest, two.host.inviteOnceOpen()
		guest.pick("Play online", "Join with an invite")
		guest.reading.Struck[input.KeyK] = true // Heavy, which is Back elsewhere
		guest.write("k")
		guest.enter(1)
		at[*shell.Entry](guest)
		guest.sees("not an invite")
		guest.tap(input.KeyBackspace)
		// A pad's keyboard has only capitals.
		guest.write(strings.ToUpper(invite) + "X")
		guest.enter(1)
		guest.isTold(failure.NoRoom, "no room with that code", "Use another invite", "Host a room")
		guest.tap(input.KeyEnter, input.KeyBackspace, input.KeyEnter)
		reach[*selection.Screen](guest)
	})
}

func TestCopyingDoesNotCloseTheRoomOfOneWhoseHeavyIsC(t *testing.T) {
	connect(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		host := two.host
		host.shell.Settings.Bindings.BindKey(0, input.Heavy, input.KeyC)
		invite := host.inviteOnceOpen()
		host.tap(input.KeyC)
		if host.sees("Waiting for a challenger"); <-host.copied != invite {
			host.Error("something else was copied")
		}
	})
}

func TestHostingAgainAtOnce(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		host := two.host
		two.meet()
		host.tap(input.KeyEscape)
		host.pick("Leave")
		host.enter(2)
		reach[*shell.Dialog](two.guest)
		host.inviteOnceOpen()
		two.guest.wait(40)
		two.guest.pick("Use another invite")
		two.guest.enter(1)
		reach[*selection.Screen](host)
	})
}

func TestBotWithAFrameLimitNeedsNobody(t *testing.T) {
	connect(t, launch.Request{Screen: launch.Host, Options: netplay.Options{Options: match.Options{Frames: 120}, Bot: &match.Bot{Seed: 1}}}, launch.Request{}, func(two pair) {
		two.meet()
		two.guest.enter(1)
		m := reach[*fight.Screen](two.guest).Match
		two.host.until("the window to close", func() bool { return !two.host.running })
		if reach[*fight.Results](two.guest); m.Result().Frames != 120 || two.host.game.verdict != nil {
			two.host.Errorf("it ended at frame %d with %v", m.Result().Frames, two.host.game.verdict)
		}
	})
}
