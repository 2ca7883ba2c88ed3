// Package matchtest holds the checks that tests of local and online matches share.
package matchtest

import (
	"testing"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/text/report"
)

// WantRecorded checks that a result's file is a whole and true record of it.
func WantRecorded(t *testing.T, result match.Result) *replay.Replay {
	t.Helper()
	r, err := replay.Open(result.Recording)
	if err != nil || result.RecordingErr != nil {
		t.Fatalf("the recording: %v, %v", err, result.RecordingErr)
	}
	if sum := report.Checksum(r.Checksum(r.Last())); !r.Complete || r.Last() != result.Frames || sum != result.Checksum {
		t.Errorf("the recording (complete: %v) ends on %d %s, and the result on %d %s", r.Complete, r.Last(), sum, result.Frames, result.Checksum)
	}
	if d := r.Verify(); d != nil {
		t.Errorf("the recording fails to verify at frame %d", d.Frame)
	}
	return r
}
