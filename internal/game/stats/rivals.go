package stats

import (
	"slices"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// Rival is a player's record against one name.
type Rival struct {
	Name                string
	Wins, Losses, Draws int
	LastMet             time.Time
}

// Rivals is a player's record against all whom they have met online.
type Rivals []Rival

// Add counts a recording, if its maker played in it over a network to its end.
func (rivals *Rivals) Add(r *replay.Replay) {
	ours := r.Maker.Slots
	if len(ours) == 0 || ours[0] < 0 || ours[0] >= len(r.Setup.Players) {
		return
	}
	cursor := r.Cursor()
	cursor.Seek(r.Last())
	final := cursor.State()
	for slot, name := range r.Names {
		if final.Phase != sim.Over || slices.Contains(ours, slot) || name == bot.Name || !final.Foes(ours[0]).Has(slot) {
			continue
		}
		rival := rivals.find(plaintext.Clean(name, plaintext.MaxPlayerName))
		switch {
		case final.Winners.Has(ours[0]):
			rival.Wins++
		case final.Winners.Has(slot):
			rival.Losses++
		case final.Winners == 0:
			rival.Draws++
		}
		if r.Date.After(rival.LastMet) {
			rival.LastMet = r.Date
		}
	}
	slices.SortStableFunc(*rivals, func(a, b Rival) int { return b.LastMet.Compare(a.LastMet) })
}

func (rivals *Rivals) find(name string) *Rival {
	at := slices.IndexFunc(*rivals, func(r Rival) bool { return strings.EqualFold(r.Name, name) })
	if at < 0 {
		at, *rivals = len(*rivals), append(*rivals, Rival{Name: name})
	}
	return &(*rivals)[at]
}
