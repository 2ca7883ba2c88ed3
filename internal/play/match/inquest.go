package match

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/report"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// inquest finds the frame and the fields of a desync, in three exchanges. Each
// peer sends its latest checksums, which give the frame; then its recording,
// with its state of that frame added; then word that it has the other's.
type inquest struct {
	fight     *fight
	openedAt  time.Time
	shared    bool                    // our recording has gone out
	witnesses [sim.MaxPlayers]witness // by seat
}

// witness is what one peer has sent.
type witness struct {
	sums *sums
	parcel
	filed bool // they have ours
}

// openInquest stops the match, if it has not stopped yet.
func (f *fight) openInquest() *inquest {
	if f.inquest == nil {
		f.inquest = &inquest{fight: f, openedAt: f.party.now}
		f.party.logf("The games are out of sync; comparing them")
		f.party.broadcast(message{Sums: f.history.sums(f.epoch)})
	}
	return f.inquest
}

// hear takes a peer's evidence. That of an earlier match came too late, and is ignored.
func (f *fight) hear(from *peer, m *message) error {
	switch {
	case m.Sums != nil && m.Sums.Epoch == f.epoch:
		f.openInquest().witnesses[from.seat].sums = m.Sums
	case m.Piece != nil && m.Piece.Epoch == f.epoch:
		if f.inquest == nil {
			return errOutOfTurn
		}
		w := &f.inquest.witnesses[from.seat]
		if err := w.add(m.Piece); err != nil {
			return err
		}
		if w.whole {
			from.send(message{Filed: &filed{Epoch: f.epoch}})
		}
	case m.Filed != nil && m.Filed.Epoch == f.epoch && f.inquest != nil:
		f.inquest.witnesses[from.seat].filed = true
	}
	return nil
}

// proceed takes the next step for which the evidence is in.
func (q *inquest) proceed() {
	p := q.fight.party
	summed, settled := true, true
	for peer := range p.present {
		w := &q.witnesses[peer.seat]
		summed = summed && w.sums != nil
		settled = settled && w.whole && w.filed
	}
	if summed {
		q.share()
	}
	if settled || p.now.Sub(q.openedAt) > p.options.timeout() {
		q.fight.conclude(q.verdict())
	}
}

// share completes our recording with the states that matter, and sends it.
func (q *inquest) share() {
	if q.shared {
		return
	}
	q.shared = true
	f, m := q.fight, q.fight.match
	var kept []int
	for _, w := range q.witnesses {
		if w.sums == nil {
			continue
		}
		if frame, found := f.history.parting(w.sums); found && !slices.Contains(kept, frame) {
			kept = append(kept, frame)
			m.tape.note(m.recorder.Keep(f.history.state(frame)))
		}
	}
	m.endRecording()
	for peer := range f.party.present {
		peer.sendParcel(f.epoch, m.tape.bytes)
	}
}

// verdict says as much as the evidence so far allows, and saves it.
func (q *inquest) verdict() *Desync {
	q.share()
	f, p := q.fight, q.fight.party
	desync := q.compareRecordings()
	if desync == nil {
		desync = q.compareChecksums()
	}
	if desync.Fields == nil {
		desync.Fields = []sim.Difference{}
	}
	if recording := f.match.tape.name; recording != "" && recording != os.DevNull {
		if err := q.save(recording, desync); err != nil {
			p.logf("The desync report was not saved: %v", err)
		}
	}
	return desync
}

// compareRecordings returns the earliest difference from any peer's recording, or nil.
func (q *inquest) compareRecordings() (earliest *Desync) {
	p := q.fight.party
	for seat, w := range q.witnesses {
		if !w.whole {
			continue
		}
		who := p.peers[seat].who()
		difference, err := diff(q.fight.match.tape.bytes, w.data)
		if err != nil {
			p.logf("The recording from %s is of no use: %s", who, report.Safe(err.Error()))
		} else if difference != nil && (earliest == nil || difference.Frame < earliest.Frame) {
			earliest = &Desync{Frame: difference.Frame, Fields: difference.Fields, Report: report.Diff(difference, "you", who)}
		}
	}
	return earliest
}

func diff(ours, theirs []byte) (*replay.Difference, error) {
	a, errA := replay.Read(bytes.NewReader(ours))
	b, errB := replay.Read(bytes.NewReader(theirs))
	if err := errors.Join(errA, errB); err != nil {
		return nil, err
	}
	return replay.Diff(a, b)
}

// compareChecksums is for when no recording came. Without checksums either, all
// that is known is a frame by which the games had parted.
func (q *inquest) compareChecksums() *Desync {
	f := q.fight
	frame, exact := f.history.last, false
	if noticed, ok := f.session.Desync(); ok {
		frame = noticed.DiffersAt
	}
	for _, w := range q.witnesses {
		if w.sums == nil {
			continue
		}
		if at, found := f.history.parting(w.sums); found && (!exact || at < frame) {
			frame, exact = at, true
		}
	}
	when := "at or before"
	if exact {
		when = "at"
	}
	headline := fmt.Sprintf("Desync %s %s", when, report.Moment(frame))
	return &Desync{
		Frame:  frame,
		Report: report.Bad.Paint(headline) + "\nNo recording that differs came from the other side, so the fields are not known.\n",
	}
}

// save makes a folder beside our recording, with the report and every side's replay.
func (q *inquest) save(recording string, desync *Desync) error {
	p := q.fight.party
	name := strings.TrimSuffix(recording, filepath.Ext(recording)) + "-desync"
	folder, err := claim(name, "", func(name string) error { return os.Mkdir(name, 0o777) })
	if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s\nYou are player %d.\n\nNetwork log:\n", report.Plain(desync.Report), p.slot+1)
	for _, line := range p.log.Lines() {
		fmt.Fprintf(&text, "%s  %s\n", line.At.Format("15:04:05.000"), line.Text)
	}
	err = os.WriteFile(filepath.Join(folder, "report.txt"), []byte(text.String()), 0o666)
	for seat, w := range q.witnesses {
		if seat == p.slot {
			w.data = q.fight.match.tape.bytes
		}
		if len(w.data) > 0 && err == nil {
			err = os.WriteFile(filepath.Join(folder, fmt.Sprintf("player%d%s", seat+1, Extension)), w.data, 0o666)
		}
	}
	if err == nil {
		desync.Folder = folder
	}
	return err
}
