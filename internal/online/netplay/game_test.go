//go:build !js

package netplay

import (
	"testing"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/text/report"
	"github.com/backstep-game/backstep/rollback"
)

// FuzzContract gives the game each thing that a party passes on from a stranger.
func FuzzContract(f *testing.F) {
	theirs := describe(modded)
	theirs.Fighters[0].ID = "a\nb\x1b]0;x\a\u202e"
	arena := match.Format{Mode: sim.ModeArena, Bots: []match.CPU{{}}, Teams: []uint8{1, 2, 1}}
	f.Add([]byte(encode(&theirs)), []byte(encode(match.Format{})), []byte(encode(sim.Duel(0, 1))), make([]byte, 24))
	f.Add([]byte("7"), []byte(encode(arena)), []byte(encode(arena.Setup(builtin.StagesFor(sim.ModeArena)[0], []uint8{0, 1}))), []byte("cut"))
	g := newGame(Options{Options: match.Options{Rules: builtin}}, new(describe(builtin)), nil)
	f.Fuzz(func(t *testing.T, content, format, setup, past []byte) {
		if text := g.Differences(content); report.Safe(text) != text {
			t.Fatalf("%q is not plain", text)
		}
		start := &protocol.Start{Number: 1, Format: format, Setup: setup, Seats: protocol.Seats{{Run: 1}, {Run: 1, Place: 1}}}
		m, _, err := g.NewMatch(start, party.Peer, []int{0})
		if err != nil {
			return
		}
		if err := g.CheckFormat(format, 2); err != nil {
			t.Fatalf("a match was made of a format that is refused: %v", err)
		}
		_ = m.Replay(past, func(rollback.Confirmed[sim.State, sim.Input]) {})
	})
}
