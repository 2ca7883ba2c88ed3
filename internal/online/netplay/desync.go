package netplay

import (
	"fmt"
	"strings"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/desync"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/evidence"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/text/report"
	"github.com/backstep-game/backstep/rollback"
)

// This file turns the evidence that a game went wrong into a report.

// maxRepairs is how many repairs of one match are reported.
const maxRepairs = 8

// explainDesync says as much as the evidence allows, and has it saved.
func (f *fight) explainDesync(known *desync.Evidence) *match.Desync {
	found := &match.Desync{Frame: known.Frame, Fields: []sim.Difference{}}
	if f.role == party.Spectator {
		found.Report = report.Bad.Paint("This game parted from the host's at or before "+report.Moment(found.Frame)) +
			"\nThe players are not affected. To name the fields, run backstep replay diff on this recording and theirs.\n"
		return found
	}
	sides := evidence.Sides{Read: new(replay.Reader).ReadAny, Ours: evidence.Side{Name: "you", Seat: f.ours[0], Data: f.Recorder.Bytes()}}
	for seat, theirs := range known.Recordings {
		if len(theirs.Data) > 0 {
			sides.Others = append(sides.Others, evidence.Side{Name: party.PlayerName(f.start.Seats[seat]), Seat: seat, Data: theirs.Data})
		}
	}
	account := sides.Explain(known.Frame, known.Exact)
	for _, err := range account.Unusable {
		f.game.owner.logf("%s", report.Safe(err.Error()))
	}
	found.Frame, found.Report, found.Fields = account.Frame, account.Text, append(found.Fields, account.Fields...)

	var notes strings.Builder
	fmt.Fprintf(&notes, "\nYou are player %d.\n\nNetwork log:\n", f.ours[0]+1)
	for _, line := range f.game.owner.logLines() {
		fmt.Fprintf(&notes, "%s  %s\n", line.At.Format("15:04:05.000"), line.Text)
	}
	f.Recorder.Attach(evidence.Suffix, func() []recorder.File { return sides.Files(account.Text + notes.String()) })
	return found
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
		report.Desync(to.Frame, repair.Fields, "you", "referee")
	f.Repaired(repair)
	var names []string
	for _, field := range repair.Fields {
		names = append(names, field.Field)
	}
	f.game.owner.logf("%s", strings.TrimSuffix(fmt.Sprintf("The referee repaired this game at frame %d: %s", to.Frame, firstFew(names)), ": "))
}
