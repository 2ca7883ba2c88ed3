package match

import (
	"fmt"

	"github.com/backstep-game/backstep/internal/game/sim"
)

// Result is how a match ended. Its JSON form is what --json prints.
type Result struct {
	Frames       int      `json:"frames"`   // confirmed
	Checksum     string   `json:"checksum"` // at that frame, as 16 hex digits
	Winner       *int     `json:"winner"`   // the first of Winners, or nil
	Winners      []int    `json:"winners"`  // slots counted from 1; none in a draw or if cut short
	Players      []string `json:"players"`  // their names, by slot
	Desync       *Desync  `json:"desync"`
	Ticks        int      `json:"ticks"`
	StalledTicks int      `json:"stalled_ticks"`
	Freezes      int      `json:"freezes"` // runs of them
	Rollbacks    int      `json:"rollbacks"`
	MaxRollback  int      `json:"max_rollback"`
	RTTMillis    float64  `json:"rtt_ms"`
	Route        string   `json:"route"`
	Transport    string   `json:"transport,omitempty"`
	// Repairs are as in Match.Repairs, and WatchURL is the page that plays the
	// server's own recording. Only a refereed match has them.
	Repairs  []Desync `json:"repairs,omitempty"`
	WatchURL string   `json:"watch_url,omitempty"`

	// Decided means that the match reached its own end, in a win or a draw.
	Decided bool `json:"-"`
	// Parts are the match's files. It has several only if it had to skip ahead.
	Parts []string `json:"-"`
	// Recording is the last of them, if there is any.
	Recording string `json:"-"`
	// RecordingErr says why it has none, or only part of one.
	RecordingErr error `json:"-"`
}

// Desync is where the peers' games parted. It is also the error of that match.
type Desync struct {
	Frame  int              `json:"frame"`  // the first that differs
	Fields []sim.Difference `json:"fields"` // A is this side's value; empty if the peer sent no evidence

	// Report is the account for people, in package report's colours.
	Report string `json:"-"`
	// Folder holds that report and each side's replay, if they could be saved.
	Folder string `json:"-"`
}

func (d *Desync) Error() string {
	if d.Folder == "" {
		return fmt.Sprintf("the games went out of sync at frame %d", d.Frame)
	}
	return fmt.Sprintf("the games went out of sync at frame %d; the report is in %s", d.Frame, d.Folder)
}
