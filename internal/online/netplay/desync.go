package netplay

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/desync"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/play/recorder"
	"github.com/backstep-game/backstep/rollback"
)

// This file turns the evidence that a game went wrong into a report.

// maxRepairs is how many repairs of one match are reported.
const maxRepairs = 8

// explainDesync says as much as the evidence allows, and has it saved.
func (f *fight) explainDesync(evidence *desync.Evidence) *match.Desync {
	found := &match.Desync{Frame: evidence.Frame, Fields: []sim.Difference{}}
	if f.role == party.Spectator {
		found.Report = report.Bad.Paint("This game parted from the host's at or before "+report.Moment(found.Frame)) +
			"\nThe players are not affected. To name the fields, run backstep replay diff on this recording and theirs.\n"
		return found
	}
	if difference, who := f.firstDifference(evidence); difference != nil {
		found.Frame, found.Report = difference.Frame, report.Diff(difference, "you", who)
		found.Fields = append(found.Fields, difference.Fields...)
	} else {
		when := "at or before"
		if evidence.Exact {
			when = "at"
		}
		found.Report = report.Bad.Paint(fmt.Sprintf("Desync %s %s", when, report.Moment(found.Frame))) +
			"\nNo recording that differs came from the other side, so the fields are not known.\n"
	}
	f.Recorder.Attach("-desync", f.evidenceFiles(evidence, found))
	return found
}

// firstDifference returns the earliest from any other player's recording, or nil.
func (f *fight) firstDifference(evidence *desync.Evidence) (earliest *replay.Difference, whose string) {
	for seat, theirs := range evidence.Recordings {
		if !theirs.Whole {
			continue
		}
		who := party.PlayerName(f.start.Seats[seat])
		difference, err := diff(f.Recorder.Bytes(), theirs.Data)
		if err != nil {
			f.game.owner.logf("The recording from %s is of no use: %s", who, report.Safe(err.Error()))
		} else if difference != nil && (earliest == nil || difference.Frame < earliest.Frame) {
			earliest, whose = difference, who
		}
	}
	return earliest, whose
}

func diff(ours, theirs []byte) (*replay.Difference, error) {
	a, errA := replay.Read(bytes.NewReader(ours))
	b, errB := replay.Read(bytes.NewReader(theirs))
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	return replay.Diff(a, b)
}

// evidenceFiles returns the report, and every side's replay.
func (f *fight) evidenceFiles(evidence *desync.Evidence, found *match.Desync) []recorder.File {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\nYou are player %d.\n\nNetwork log:\n", report.Plain(found.Report), f.ours[0]+1)
	for _, line := range f.game.owner.logLines() {
		fmt.Fprintf(&text, "%s  %s\n", line.At.Format("15:04:05.000"), line.Text)
	}
	files := []recorder.File{{Name: "report.txt", Data: []byte(text.String())}}
	for seat, recording := range evidence.Recordings {
		if seat == f.ours[0] {
			recording.Data = f.Recorder.Bytes()
		}
		if len(recording.Data) > 0 {
			files = append(files, recorder.File{Name: fmt.Sprintf("player%d%s", seat+1, recorder.Extension), Data: recording.Data})
		}
	}
	return files
}

// noteRepair reports that a referee has replaced this game's state.
func (f *fight) noteRepair(to rollback.Resync[sim.State]) {
	if len(f.Match.Repairs()) == maxRepairs {
		return
	}
	repair := match.Desync{Frame: to.Frame, Fields: []sim.Difference{}}
	if to.Ours != nil {
		repair.Fields = append(repair.Fields, sim.Diff(to.Ours, to.State)...)
	}
	repair.Report = fmt.Sprintf("This game went wrong after frame %d, and took the referee's state.\n", to.AgreedFrame) +
		report.Desync(to.Frame, repair.Fields, nil, "you", "referee")
	f.Repaired(repair)
	var names []string
	for _, field := range repair.Fields {
		names = append(names, field.Field)
	}
	f.game.owner.logf("%s", strings.TrimSuffix(fmt.Sprintf("The referee repaired this game at frame %d: %s", to.Frame, firstFew(names)), ": "))
}
