package partyfuzz

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/internal/online/partyfuzz/world"
	"github.com/backstep-game/backstep/internal/online/runner"
	"github.com/backstep-game/backstep/internal/recording/recorder"
)

// diskTime is the most that a healthy disk takes to make, replace or remove a file.
const diskTime = 20 * time.Millisecond

var errDiskFull = errors.New("no space left on device")

// disk is one machine's recordings and saved seats.
type disk struct {
	scene *scene
	full  int // counts the reasons
	files []*file
	seats []*seatFile
}

// file is a recording.
type file struct {
	folder
	name    string
	data    []byte
	open    bool
	refused bool // a write failed
	checked bool
}

// folder is a program's recorder.Store.
type folder struct {
	*disk
	process *world.Process
}

func (d *disk) in(p *world.Process) folder { return folder{d, p} }

func (d *disk) file(name string) *file {
	if i := slices.IndexFunc(d.files, func(f *file) bool { return f.name == name }); i >= 0 {
		return d.files[i]
	}
	return nil
}

// write waits for the disk, and fails if that is full.
func (f folder) write(takes time.Duration) error {
	f.process.Use(&f.process.Disk, "the disk", takes)
	if f.full > 0 {
		return errDiskFull
	}
	return nil
}

func (f folder) Create(wanted recorder.Wanted) (string, io.WriteCloser, error) {
	if err := f.write(diskTime); err != nil {
		return "", nil, err
	}
	made := f.file(wanted.Again)
	if made == nil {
		made = &file{name: fmt.Sprintf("%d.bsr", len(f.files)+1)}
		f.files = append(f.files, made)
	}
	*made = file{folder: f, name: made.name, open: true}
	if wrap := f.scene.plant.file; wrap != nil {
		return made.name, wrap(made), nil
	}
	return made.name, made, nil
}

func (f folder) SaveBeside(recording, suffix string, _ []recorder.File) (string, error) {
	if err := f.write(diskTime); err != nil {
		return "", err
	}
	return recording + suffix, nil
}

func (f *file) Write(data []byte) (int, error) {
	if err := f.write(0); err != nil {
		f.refused = true
		return 0, err
	}
	f.data = append(f.data, data...)
	return len(data), nil
}

func (f *file) Close() error {
	_ = f.write(diskTime) // Closing takes no space.
	f.open = false
	return nil
}

// seatFile is a saved seat.
type seatFile struct {
	seat      netplay.SavedSeat
	touchedAt time.Duration
	holder    *world.Process // who has it locked, for as long as they run
}

// seatStore is a party's runner.SeatStore. It follows runner.SeatsIn, but keeps no Late seat.
type seatStore struct {
	folder
	own   *seatFile
	saved bool
}

// findSeat clears away the seats that are too old to take, and returns a fresh one that is wanted.
func (d *disk) findSeat(wanted func(*netplay.SavedSeat) bool) *seatFile {
	d.seats = slices.DeleteFunc(d.seats, func(f *seatFile) bool {
		return f.holder.Dead() && d.scene.now()-f.touchedAt >= f.seat.Timeout+runner.TouchEvery
	})
	for _, f := range slices.Backward(d.seats) {
		if f.holder.Dead() && wanted(&f.seat) {
			return f
		}
	}
	return nil
}

func (s *seatStore) Take(wanted func(*netplay.SavedSeat) bool) (*netplay.SavedSeat, error) {
	_ = s.write(diskTime) // Reading takes no space.
	s.own = s.findSeat(wanted)
	if s.own == nil {
		return nil, nil
	}
	s.own.holder = s.process
	return new(s.own.seat), nil
}

func (s *seatStore) Save(seat *netplay.SavedSeat) error {
	if err := s.write(diskTime); err != nil {
		return err
	}
	if s.own == nil {
		s.own = &seatFile{holder: s.process}
		s.seats = append(s.seats, s.own)
	}
	s.own.seat, s.own.touchedAt, s.saved = *seat, s.scene.now(), true
	if spoil := s.scene.plant.savedSeat; spoil != nil {
		spoil(&s.own.seat)
	}
	return nil
}

func (s *seatStore) Touch() {
	_ = s.write(0)
	if s.saved {
		s.own.touchedAt = s.scene.now()
	}
}

func (s *seatStore) Remove() {
	_ = s.write(diskTime)
	if !s.scene.plant.keepSeatFile {
		s.seats = slices.DeleteFunc(s.seats, func(f *seatFile) bool { return f == s.own })
	}
}
