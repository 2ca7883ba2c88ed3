package app

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/game/sim"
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
}

func online(t *testing.T, hostRequest, guestRequest launch.Request, script func(pair)) {
	sit(t, launch.Request{}) // the art is painted in real time
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) })
		internet, line := virtualnet.New(t), virtualnet.Line{Delay: 45 * time.Millisecond, Loss: 0.02}
		two := pair{internet: internet, hostMachine: internet.Machine(virtualnet.Public, line), guestMachine: internet.Machine(virtualnet.Public, line)}
		hostRequest.Room.Code, hostRequest.Options.Name, guestRequest.Options.Name = "TEST", "Ann", "Bo"
		var players []*player
		two.add = func(request launch.Request, machine *virtualnet.Machine) *player {
			if machine == nil {
				machine = internet.Machine(virtualnet.Public, line)
			}
			p := sitAt(machine.Context(t.Context()), t, t.TempDir(), request)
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

func (p *player) inviteOnceOpen() string {
	room := reach[*room](p)
	p.until("the invite", func() bool { return room.phase == match.Waiting })
	return room.party.Invite()
}

// meet takes both from the title screen to the select screen, with the invite copied and pasted.
func (two pair) meet() {
	host, guest := two.host, two.guest
	if title, ok := host.app.top().(*title); ok {
		host.pick(&title.menu, "Host online")
	}
	room := at[*room](host)
	host.until("the invite", func() bool { return room.phase == match.Waiting })
	host.tap(input.KeyC)
	host.look("host")
	guest.pick(&at[*title](guest).menu, "Join online")
	guest.copied <- " " + <-host.copied + "\r\n"
	guest.reading.Held[input.KeyControlRight] = true
	guest.tap(input.KeyV)
	guest.reading.Held[input.KeyControlRight] = false
	guest.look("join")
	guest.enter(1)
	reach[*selectScreen](host)
	reach[*selectScreen](guest)
}

func (two pair) begin() (host, guest *match.Match) {
	two.guest.enter(1)
	two.host.enter(2)
	return reach[*fight](two.host).match, reach[*fight](two.guest).match
}

func TestTourOnline(t *testing.T) {
	online(t, launch.Request{}, launch.Request{}, func(two pair) {
		host, guest := two.host, two.guest
		two.meet()
		guest.tap(input.KeyA)
		host.tap(input.KeyD, input.KeyEnter, input.KeyA)
		host.wait(30)
		if seen := at[*selectScreen](guest); seen.sides[0].fighter != 1 || seen.stage != 2 || seen.sides[0].label != "Ann" {
			guest.Errorf("the guest sees %+v on stage %d", seen.sides[0], seen.stage)
		}
		guest.look("select-online")
		host.enter(1)
		guest.enter(1)
		m, theirs := reach[*fight](host).match, reach[*fight](guest).match
		if setup := theirs.Setup(); setup.Players[0].Character != 1 || setup.Players[1].Character != 3 || setup.Stage != 2 {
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
		if reach[*results](host).winner != 0 || reach[*results](guest).winner != 0 || m.Checksum() != theirs.Checksum() || theirs.Result().Rollbacks == 0 {
			host.Fatalf("the results are %+v and %+v", m.Result(), theirs.Result())
		}

		guest.enter(1)
		host.wait(30)
		host.look("results-online")
		if news := at[*results](host).fight.room.rematchNews(); news != "Bo wants a rematch!" {
			host.Errorf("the host reads %q", news)
		}
		host.enter(1)
		if reach[*fight](host).match == m || reach[*fight](guest).match == theirs {
			host.Error("the rematch is no new match")
		}

		guest.tap(input.KeyEscape)
		guest.pick(&at[pauseMenu](guest).menu, "Leave")
		guest.pick(&at[*dialog](guest).menu, "Leave")
		at[*title](guest)
		if text := reach[*dialog](host).text; !strings.HasSuffix(text, " left.") || !strings.Contains(text, "Bo") {
			host.Errorf("the host is told %q", text)
		}
		host.look("left")
		host.enter(1)
		at[*title](host)
	})
}

// planted is a game that goes wrong at frame 200.
var planted = launch.Request{Options: match.Options{Step: func(rules *sim.Rules, s *sim.State, inputs []sim.Input, scratch *sim.Scratch) {
	if sim.Step(rules, s, inputs, scratch); s.Frame == 200 {
		s.Fighters[1].Meter++
	}
}}}

func TestTourDesyncOpensTheConsole(t *testing.T) {
	online(t, launch.Request{Screen: launch.Host}, planted, func(two pair) {
		two.meet()
		two.begin()
		for _, p := range []*player{two.host, two.guest} {
			reach[*logView](p)
			for _, want := range []string{"Connected to", "frame 200", "fighter[1].meter"} {
				if text := p.app.log.Text(); !strings.Contains(text, want) {
					p.Errorf("the console lacks %q:\n%s", want, text)
				}
			}
		}
		host := two.host
		host.look("console")
		host.enter(1)
		host.wait(30)
		host.look("desync")
		if desync, ok := errors.AsType[*match.Desync](host.app.shutDown()); !ok || desync.Frame != 200 {
			host.Errorf("the command line is told %v", host.app.verdict)
		}
	})
}

func TestTourSilentPeerIsCountedDown(t *testing.T) {
	online(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		two.meet()
		host := two.host
		m, _ := two.begin()
		host.wait(200)
		two.guestMachine.SetDown(true)
		defer two.guestMachine.SetDown(false)
		host.wait(4 * sim.FrameRate)
		host.look("countdown")
		if left := at[*fight](host).countdown(); left != 11 && left != 12 {
			host.Errorf("after 4 s of silence the countdown is at %d", left)
		}
		if text := reach[*dialog](host).text; !m.Over() || !strings.Contains(text, "Bo") {
			host.Errorf("the host is told %q", text)
		}
		if _, ok := errors.AsType[*match.NetworkError](host.app.verdict); !ok {
			host.Errorf("the command line is told %v", host.app.verdict)
		}
	})
}

func TestBadInvitesAreExplainedAndKept(t *testing.T) {
	online(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		guest, room := two.guest, at[*room](two.host)
		guest.until("the invite", func() bool { return room.phase == match.Waiting })
		guest.pick(&at[*title](guest).menu, "Join online")
		field := at[*entry](guest)
		guest.reading.Struck[input.KeyK] = true // Heavy, which is Back elsewhere
		guest.write("k")
		if guest.enter(1); !strings.Contains(at[*entry](guest).problem, "not an invite") {
			guest.Errorf("the problem is %q", field.problem)
		}
		guest.tap(input.KeyBackspace)
		// A pad's keyboard has only capitals.
		guest.write(strings.ToUpper(room.party.Invite()) + "X")
		guest.enter(1)
		if text := reach[*dialog](guest).text; !strings.Contains(text, "no room with that code") {
			guest.Errorf("the guest is told %q", text)
		}
		guest.tap(input.KeyEnter, input.KeyBackspace, input.KeyEnter)
		reach[*selectScreen](guest)
	})
}

func TestCopyingDoesNotCloseTheRoomOfOneWhoseHeavyIsC(t *testing.T) {
	online(t, launch.Request{Screen: launch.Host}, launch.Request{}, func(two pair) {
		host := two.host
		host.app.settings.Value.Bindings.BindKey(0, input.Heavy, input.KeyC)
		invite := host.inviteOnceOpen()
		host.tap(input.KeyC)
		if at[*room](host); <-host.copied != invite {
			host.Error("something else was copied")
		}
	})
}

func TestHostingAgainAtOnce(t *testing.T) {
	online(t, launch.Request{}, launch.Request{}, func(two pair) {
		host := two.host
		two.meet()
		host.tap(input.KeyEscape)
		host.pick(&at[*dialog](host).menu, "Leave")
		host.enter(1)
		reach[*dialog](two.guest)
		again := reach[*room](host)
		host.until("the new room", func() bool { return again.phase == match.Waiting })
		two.guest.tap(input.KeyEnter, input.KeyEnter)
		reach[*selectScreen](host)
	})
}

func TestBotWithAFrameLimitNeedsNobody(t *testing.T) {
	online(t, launch.Request{Screen: launch.Host, Options: match.Options{Bot: &match.Bot{Seed: 1}, Frames: 120}}, launch.Request{}, func(two pair) {
		two.meet()
		two.guest.enter(1)
		m := reach[*fight](two.guest).match
		two.host.until("the window to close", func() bool { return !two.host.running })
		if reach[*results](two.guest); m.Result().Frames != 120 || two.host.app.verdict != nil {
			two.host.Errorf("it ended at frame %d with %v", m.Result().Frames, two.host.app.verdict)
		}
	})
}
