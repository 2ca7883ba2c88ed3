package archive

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/text/newer"
	"github.com/backstep-game/backstep/internal/text/report"
)

const version = 1

// result is a match's JSON file, which docs/referee.md describes. While the
// match is under way it has no more than the first three fields.
type result struct {
	Version int    `json:"version"`
	Title   string `json:"title"`
	Public  bool   `json:"public"`

	Ending   ending    `json:"ending,omitzero"`
	Date     time.Time `json:"date,omitzero"`
	Mode     string    `json:"mode,omitzero"`
	Stage    string    `json:"stage,omitzero"`
	Players  []player  `json:"players,omitzero"`
	Winners  []int     `json:"winners,omitzero"` // slots counted from 1
	Frames   int       `json:"frames,omitzero"`
	Checksum string    `json:"checksum,omitzero"`
}

type player struct {
	Name    string `json:"name"`
	Fighter string `json:"fighter"`
}

type ending string

const (
	decided ending = "decided"
	forfeit ending = "forfeit"
	stopped ending = "stopped" // at a limit, or because the room closed
	cutOff  ending = "cut off" // by a kill, or a full disk
)

// errEmpty is a match that never had a frame.
var errEmpty = errors.New("the match has no frames")

// readResult takes a missing or damaged file for that of a private match under way.
func readResult(path string) (r result, _ error) {
	data, _ := os.ReadFile(path)
	// A key that has changed its type is an error that still fills in the version.
	err := json.Unmarshal(data, &r)
	if err := newer.Check("format", r.Version, version); err != nil {
		return result{}, fmt.Errorf("%s: %w", path, err)
	}
	if err != nil {
		r = result{Version: version}
	}
	return r, nil
}

// writeResult replaces the file in one step, so a kill leaves the old one or the new.
func (a *Archive) writeResult(e *entry) error {
	data, err := json.Marshal(e.result)
	if err != nil {
		return err
	}
	draft := a.path(e.id, draftExt)
	if err := os.WriteFile(draft, append(data, '\n'), 0o640); err != nil {
		return errors.Join(err, remove(draft))
	}
	return os.Rename(draft, a.path(e.id, resultExt))
}

// conclude works out a match's result from its replay, and files it.
func (a *Archive) conclude(e *entry) error {
	played, err := replay.Open(a.path(e.id, replayExt))
	if errors.Is(err, recording.ErrNoHeader) || err == nil && played.Last() == 0 {
		return errEmpty
	} else if err != nil {
		return err
	}
	cursor := played.Cursor()
	cursor.Seek(played.Last())
	r, last := &e.result, cursor.State()
	r.Version = version
	r.Date, r.Mode, r.Stage = played.Date.UTC(), last.Mode.String(), played.Rules.Stages[last.Stage].Name
	r.Frames, r.Checksum, r.Players, r.Winners = played.Last(), report.Checksum(played.Checksum(played.Last())), nil, []int{}
	for slot, p := range played.Setup.Players {
		r.Players = append(r.Players, player{played.Names[slot], played.Rules.Characters[p.Character].Name})
		if last.Phase == sim.Over && last.Winners.Has(slot) {
			r.Winners = append(r.Winners, slot+1)
		}
	}
	switch {
	case last.Phase == sim.Over && last.Ending == sim.Forfeit:
		r.Ending = forfeit
	case last.Phase == sim.Over:
		r.Ending = decided
	case played.Complete:
		r.Ending = stopped
	default:
		r.Ending = cutOff
	}
	return a.writeResult(e)
}
