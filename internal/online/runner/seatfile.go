package runner

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/adrg/xdg"
	"github.com/gofrs/flock"

	"github.com/backstep-game/backstep/internal/text/newer"
	"github.com/backstep-game/backstep/rollback"
)

// SeatDir returns the usual folder for saved seats.
func SeatDir() string { return filepath.Join(xdg.StateHome, "backstep", "seats") }

// seatFile is the SeatStore of the user's own disk. The file is locked while its
// game runs, and is always whole: each version is written beside it, and renamed.
type seatFile[F any] struct {
	dir   string
	path  string
	lock  *flock.Flock // nil until there is a file
	saved bool
}

// SeatsIn returns a store for one game's seat, in a folder that games share.
func SeatsIn[F any](dir string) SeatStore[F] { return &seatFile[F]{dir: dir} }

// FindSeat returns a seat that a crashed game left in dir, or nil. If all that
// is waiting there is a newer release's, the error names it.
func FindSeat[F any](dir string) (*SavedSeat[F], error) {
	f := &seatFile[F]{dir: dir}
	seat, err := f.Take(func(s *SavedSeat[F]) bool { return !s.Late })
	if seat == nil {
		seat, err = f.Take(func(*SavedSeat[F]) bool { return true })
	}
	if seat != nil {
		_ = f.lock.Unlock() // or else when the program ends
	}
	return seat, err
}

// Take also clears away the seats that are too old to take.
func (f *seatFile[F]) Take(wanted func(*SavedSeat[F]) bool) (found *SavedSeat[F], refusal error) {
	if f.dir == "" {
		return nil, nil
	}
	entries, _ := os.ReadDir(f.dir) // no folder, no seats
	for _, entry := range entries {
		path := filepath.Join(f.dir, entry.Name())
		if filepath.Ext(path) != ".json" {
			continue
		}
		lock := lockSeat(path)
		if lock == nil {
			continue
		}
		seat := new(SavedSeat[F])
		age, err := seat.read(path)
		seat.Late = age >= seat.Timeout+TouchEvery
		stale := err != nil || seat.Version != seatVersion || seat.Late && (!seat.wasPlaying() || age >= seat.Timeout+lateTimeout)
		if !stale && wanted(seat) {
			f.path, f.lock = path, lock
			return seat, nil
		}
		_ = lock.Unlock()
		switch {
		case errors.Is(err, newer.Err): // It is for the release that wrote it to take or clear away.
			if age < max(seat.Timeout, rollback.DefaultTimeout)+TouchEvery {
				refusal = fmt.Errorf("the saved seat %s: %w", path, err)
			}
		case stale:
			removeSeat(path)
		}
	}
	return nil, refusal
}

// read also returns how long ago the seat's game last ran.
func (s *SavedSeat[F]) read(path string) (age time.Duration, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, s) // It reads the version even if other fields have changed type.
	}
	return time.Since(info.ModTime()), cmp.Or(newer.Check("format", s.Version, seatVersion), err)
}

func (f *seatFile[F]) Save(seat *SavedSeat[F]) error {
	if f.lock == nil {
		if err := os.MkdirAll(f.dir, 0o700); err != nil {
			return err
		}
		f.path = filepath.Join(f.dir, rand.Text()+".json")
		if f.lock = lockSeat(f.path); f.lock == nil {
			return errors.New("the seat's file cannot be locked")
		}
	}
	stored := *seat
	if stored.Recording != "" {
		// The next run may be in another folder. Without the path, the match gets a new file.
		stored.Recording, _ = filepath.Abs(stored.Recording)
	}
	data, err := json.Marshal(stored)
	if err != nil {
		return err
	}
	if err := os.WriteFile(f.path+draftSuffix, data, 0o600); err != nil {
		return err
	}
	if err := os.Rename(f.path+draftSuffix, f.path); err != nil {
		return err
	}
	f.saved = true
	f.Touch()
	return nil
}

// Touch leaves a seat that we have not won back to grow old.
func (f *seatFile[F]) Touch() {
	if f.saved {
		_ = os.Chtimes(f.path, time.Time{}, time.Now())
	}
}

// Remove goes in this order so that nobody can take a seat that is being given up.
func (f *seatFile[F]) Remove() {
	if f.lock != nil {
		_ = os.Remove(f.path)
		_ = f.lock.Unlock()
		removeSeat(f.path)
	}
}

const draftSuffix, lockSuffix = ".new", ".lock"

// lockSeat returns nil if a running game holds the seat. A browser has no locks
// and needs none: each tab has a folder of its own.
func lockSeat(path string) *flock.Flock {
	lock := flock.New(path + lockSuffix)
	if free, err := lock.TryLock(); !free && !errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return lock
}

func removeSeat(path string) {
	for _, suffix := range []string{"", draftSuffix, lockSuffix} {
		_ = os.Remove(path + suffix)
	}
}
