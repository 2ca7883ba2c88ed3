//go:build !js

package app

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/launch"
	"github.com/backstep-game/backstep/internal/app/replays"
	"github.com/backstep-game/backstep/internal/app/selection"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/play/match"
)

// botNamed returns the options of a bot.
func botNamed(name string, seed uint64) netplay.Options {
	return netplay.Options{Name: name, Bot: &match.Bot{Seed: seed, Level: bot.Hard}}
}

func TestTourGroup(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		ann, bo := two.host, two.guest
		ann.game.online.Here.Server = two.serve()
		ann.pick("Play online")
		ann.look("online")
		ann.pick("Host a group")
		ann.set("A set is", "First to 2")
		ann.set("A match takes", "1 round")
		ann.set("Time", "15 seconds")
		ann.set("Picks", "Blind")
		ann.look("group-rules")
		ann.pick("Open the room")
		invite := ann.inviteOnceOpen()
		bo.pick("Play online", "Join with an invite")
		bo.write(invite)
		bo.enter(1)
		reach[*selection.Screen](bo)
		var others []*player
		for i, name := range []string{"Cleopatra Jones", "Dev", "", "Dev"} {
			others = append(others, two.add(launch.Request{Screen: launch.Join, Invite: invite, Options: botNamed(name, uint64(i))}, nil))
			ann.wait(120)
		}
		cleo := others[0]

		// Bo's pick is hidden, and his colour goes with it.
		bo.tap(input.KeyD, input.KeyS, input.KeyDigit1)
		ann.await("Bo One more")
		ann.look("group-select")
		ann.sees("???", "first to 2", "blind picks", "direct")
		cleo.tap(input.KeyT)
		cleo.write("who is <b>next</b>? I have been waiting here all evening")
		cleo.enter(1)
		cleo.await("all evening")
		cleo.look("group-room")
		cleo.sees("Ann vs Bo are getting ready", "Cleopatra Jones next", "Player 5 queue 3", "Dev 2 queue 4")

		m, _ := two.begin()
		if want := (sim.Player{Character: 1, Colour: 1}); m.Setup().Players[1] != want || m.Setup().RoundsToWin != 1 || m.Setup().RoundSeconds != 15 {
			ann.Fatalf("the set-up is %+v", m.Setup())
		}
		ann.spar(m, 0, 1<<20, ann.holdKeys)
		ann.seesWinner(0)
		ann.await("Next match")
		ann.wait(40)
		ann.look("group-results")
		ann.sees("Set  1 - 0  ·  first to 2")
		ann.pick("Statistics and replay")
		ann.await("Best combo")
		ann.look("statistics")
		ann.tap(input.KeyEscape)
		ann.pick("Next match")
		bo.pick("Next match")
		m = reach[*fight.Screen](ann).Match
		ann.spar(m, 0, 300, ann.holdKeys)
		ann.look("group-fight")
		cleo.look("group-watching")
		ann.spar(m, 0, 1<<20, ann.holdKeys)
		ann.await("Set to Ann")
		bo.await("Ann vs Cleopatra Jones")

		// Ann does not get ready, and loses her turn.
		ann.await("Get ready, or you lose your turn")
		bo.await("Ann was not ready in time")
		ann.await("Ann sits out")
		ann.pick("People", "Dev 2", "Remove from the room")
		ann.until("Dev 2 to be out", func() bool { return !others[3].running })
		ann.set("Lock the room", "On")
		ann.look("group-people")
		late := two.add(launch.Request{Screen: launch.Join, Invite: invite}, nil)
		late.isTold(failure.Locked, "The host has locked that room", "Try again", "Host a room")

		// Bo takes over, with the table, and starts a bracket.
		ann.shell.ToTitle()
		bo.until("Bo to be the host", func() bool { return strings.Contains(bo.shell.Console.Text(), "You are the host now") })
		reach[*selection.Screen](bo)
		bo.tap(input.KeyTab)
		bo.set("Turns", "Double bracket")
		bo.set("A set is", "First to 1")
		bo.pick("Keep")
		for _, news := range []string{"After set 4:", "has won the bracket"} { // which is too long for one wait
			bo.until(news, func() bool {
				if _, selecting := bo.shell.Top().(*selection.Screen); selecting {
					bo.enter(1)
				}
				return strings.Contains(strings.ReplaceAll(bo.shell.Console.Text(), "\n", ""), news)
			})
		}
		bo.await("Bracket")
		bo.look("group-bracket")
		bo.set("Show", "Table")
		bo.look("group-table")
		bo.sees("is the champion!", "Ann left 1 0")
	})
}

// On a pad the key for typing is also Light, which may still be being tapped.
func TestTheTalkKeyWaitsForTheResultsToSettle(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		ann := two.host
		two.meet()
		m, _ := two.begin()
		ann.spar(m, 0, 1<<20, ann.holdKeys)
		ann.plugIn(0)
		reach[*fight.Results](ann)
		ann.push(input.PadX)
		at[*fight.Results](ann)
		ann.wait(sim.FrameRate)
		ann.push(input.PadX)
		at[*shell.Entry](ann)
	})
}

func TestTheTalkKeyIsNoCommandToTheBoxThatItOpens(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		ann := two.host
		two.meet()
		ann.shell.Settings.Bindings.Keys[0][input.Heavy][0] = input.KeyT // In a menu, Heavy goes back.
		ann.reading.Text = []rune("t")
		ann.tap(input.KeyT)
		if text := at[*shell.Entry](ann).Field.Text; text != "" {
			ann.Errorf("the line starts as %q", text)
		}
	})
}

func TestTourSetOnOneMachine(t *testing.T) {
	p := sit(t, launch.Request{})
	p.pick("Play the CPU", "Easy")
	p.tap(input.KeyTab)
	p.set("A set is", "First to 2")
	p.set("A match takes", "1 round")
	p.set("Picks", "Random")
	p.pick("Keep")
	p.look("select-dealt")
	p.enter(3)
	for _, onward := range []string{"Next match", "Rematch"} {
		p.spar(p.match(), 0, 1<<20, p.holdKeys)
		p.seesWinner(0)
		p.wait(40)
		if onward == "Rematch" {
			p.sees("Set to You  2 - 0")
		}
		p.pick(onward)
	}
	p.sees("Set  0 - 0  ·  first to 2")
}

func TestTourHighlightsClipsAndTheListOfReplays(t *testing.T) {
	p := sit(t, launch.Request{})
	for _, fighter := range []input.Key{input.KeyS, input.KeyD} {
		p.pick("Play the CPU", "Easy")
		p.tap(fighter)
		p.enter(3)
		p.spar(p.match(), 0, 1<<20, p.holdKeys)
		p.shell.ToTitle()
	}
	p.pick("Replays")
	p.tap(input.KeyF)
	p.write("ROOK vesper")
	p.enter(1)
	p.await("1 of 2 have")
	p.look("replays-filtered")
	p.enter(1)
	viewer := reach[*replays.Player](p)
	p.tap(input.KeyBracketRight)
	first := viewer.Cursor.Frame()
	p.tap(input.KeyC)
	p.wait(30)
	p.look("replay-marks")
	p.tap(input.KeyC)
	p.until("the clip", func() bool {
		time.Sleep(5 * time.Millisecond)
		return strings.Contains(p.shell.Console.Text(), "Clip saved as")
	})
	clips, _ := filepath.Glob(filepath.Join(p.home, "saved", "*.gif"))
	if len(clips) != 1 || first < sim.FrameRate {
		t.Fatalf("the first highlight is at frame %d, and the clips are %v", first, clips)
	}
	p.tap(input.KeyEscape, input.KeyDelete)
	p.pick("Delete")
	p.await("0 of 1 have")
	p.tap(input.KeyEscape, input.KeyR)
	p.await("You have yet to finish a match online")
	if left, _ := filepath.Glob(filepath.Join(p.home, "replays", "*.bsr")); len(left) != 1 {
		t.Errorf("the replays are %v", left)
	}
}

func TestEachPlayerKeepsARecordAgainstTheOther(t *testing.T) {
	connect(t, launch.Request{}, launch.Request{}, func(two pair) {
		two.meet()
		m, _ := two.begin()
		two.host.spar(m, 0, 1<<20, two.host.holdKeys)
		two.host.wait(60)
		for p, want := range map[*player]string{two.host: "won 1, lost 0", two.guest: "won 0, lost 1"} {
			p.shell.ToTitle()
			p.pick("Replays")
			p.tap(input.KeyR)
			p.await(want)
			p.look("record")
		}
	})
}
