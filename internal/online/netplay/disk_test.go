//go:build !js

package netplay

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/recording/recorder"
)

// frozenDisk answers nothing until it thaws.
type frozenDisk struct {
	recorder.Store
	runner.SeatStore[match.Format]
	thaw chan struct{}
}

func (s *scene) freezeDisk(options *Options) (thaw func()) {
	d := frozenDisk{recorder.In(s.TempDir()), runner.SeatsIn[match.Format](s.TempDir()), make(chan struct{})}
	options.Recordings, options.World.Seats = d, d
	return func() { close(d.thaw) }
}

func (d frozenDisk) Create(wanted recorder.Wanted) (string, io.WriteCloser, error) {
	<-d.thaw
	return d.Store.Create(wanted)
}

func (d frozenDisk) Take(wanted func(*SavedSeat) bool) (*SavedSeat, error) {
	<-d.thaw
	return d.SeatStore.Take(wanted)
}

// tickAtOnce fails the test if any frame takes time, which in a scene only a wait can.
func (s *scene) tickAtOnce(what string, done func() bool) {
	s.Helper()
	last := time.Now()
	s.until(what, time.Minute, func() bool {
		if took := time.Since(last); took > match.Frame {
			s.Fatalf("a frame took %v", took)
		}
		last = time.Now()
		return done()
	})
}

func TestAFrozenDiskHoldsUpNoFrame(t *testing.T) {
	inEachKindOfRoom(t, clean, 2, func(s *scene, room Room) {
		a, b := robot(s.T, 1, 300), robot(s.T, 2, 0)
		defer s.freezeDisk(&a)()
		host := s.hostRoom(a, room)
		guest := s.join(b, host.Invite())
		s.tickAtOnce("the results", func() bool { return len(host.results) > 0 && len(guest.results) > 0 })
		ours, theirs := host.results[0], guest.results[0]
		if ours.Frames != 300 || ours.Checksum != theirs.Checksum || ours.StalledTicks+theirs.StalledTicks > 0 ||
			ours.RecordingErr == nil || !strings.Contains(ours.RecordingErr.Error(), "not answering") {
			s.Errorf("got %+v and %+v", ours, theirs)
		}
		wantRecorded(s.T, theirs)
	})
}

func TestARefereesFrozenDiskCostsNobodyTheMatch(t *testing.T) {
	play(t, clean, func(s *scene) {
		c, thaw := s.openCourt(lan), make(chan struct{})
		defer close(thaw)
		c.disk = func(f *os.File) (io.WriteCloser, error) {
			<-thaw
			return f, nil
		}
		all := s.refereed(c, robot(t, 1, 120), robot(t, 2, 0))
		for range 2 {
			s.reachWithin(10*time.Second, party.Playing, all...)
			s.reachWithin(3*time.Second, party.Finished, all...)
			if r := wantAgreed(t, all...); r.Frames != 120 || r.StalledTicks > 0 || r.WatchURL != "" {
				t.Errorf("%+v", r)
			}
		}
	})
}

func TestARepairOnAFrozenDiskHoldsUpNoFrame(t *testing.T) {
	play(t, clean, func(s *scene) {
		faulty := robot(t, 2, 0)
		faulty.Step = planted(100)
		defer s.freezeDisk(&faulty)()
		all := s.refereed(s.openCourt(lan), robot(t, 1, 300), faulty)
		s.tickAtOnce("the result", func() bool { return len(all[1].results) > 0 })
		if r := all[1].results[0]; r.Frames != 300 || len(r.Repairs) != 1 {
			t.Errorf("%+v", r)
		}
	})
}

func TestARepairAtTheLastMomentStillNamesTheFile(t *testing.T) {
	play(t, clean, func(s *scene) {
		faulty := robot(t, 2, 0)
		faulty.Step = planted(298)
		all := s.refereed(s.openCourt(lan), robot(t, 1, 300), faulty)
		s.reach(party.Finished, all...)
		r := wantAgreed(t, all[1], all[0])
		if len(r.Repairs) != 1 || len(r.Parts) != 1 || r.Recording != r.Parts[0] || r.RecordingErr != nil {
			t.Errorf("%+v", r)
		}
	})
}
