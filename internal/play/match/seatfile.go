package match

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

const (
	seatVersion = 1
	// touchEvery is how often a seat's file shows that its game is still running.
	touchEvery = time.Second
)

// SeatDir returns the usual folder for Options.SeatDir.
func SeatDir() string { return filepath.Join(xdg.StateHome, "backstep", "seats") }

// SavedSeat is what a game needs to take its seat back after a crash. The file
// is locked and touched while the game runs, and removed when it leaves, so one
// that is free and fresh is from a crash that the others are still waiting out.
type SavedSeat struct {
	Version int           `json:"version"`
	Token   string        `json:"token"`
	Invite  string        `json:"invite"`
	Room    *Room         `json:"room,omitzero"` // a host's
	Timeout time.Duration `json:"timeout"`
	// Recording is the file of match number Epoch.
	Epoch     int    `json:"epoch"`
	Recording string `json:"recording"`

	path string
}

// FindSeat returns a seat that a crashed game left in dir, or nil. If all that
// is waiting there is a newer release's, the error names it.
func FindSeat(dir string) (*SavedSeat, error) {
	return findSeat(dir, func(*SavedSeat) bool { return true })
}

// seatThat is FindSeat for one room. A seat that is refused keeps nobody from playing afresh.
func (o *Options) seatThat(wanted func(*SavedSeat) bool) *SavedSeat {
	seat, refusal := findSeat(o.SeatDir, wanted)
	if refusal != nil && o.Progress != nil {
		fmt.Fprintln(o.Progress, refusal)
	}
	return seat
}

// findSeat also clears away the seats that are too old to take.
func findSeat(dir string, wanted func(*SavedSeat) bool) (found *SavedSeat, refusal error) {
	if dir == "" {
		return nil, nil
	}
	entries, _ := os.ReadDir(dir) // no folder, no seats
	for _, entry := range entries {
		seat := &SavedSeat{path: filepath.Join(dir, entry.Name())}
		if filepath.Ext(seat.path) != ".json" {
			continue
		}
		lock := lockSeat(seat.path)
		if lock == nil {
			continue
		}
		age, err := seat.read()
		_ = lock.Unlock()
		switch {
		case errors.Is(err, newer.Err): // It is for the release that wrote it to take or clear away.
			if age < max(seat.Timeout, rollback.DefaultTimeout)+touchEvery {
				refusal = fmt.Errorf("the saved seat %s: %w", seat.path, err)
			}
		case err != nil || seat.Version != seatVersion || age >= seat.Timeout+touchEvery:
			removeSeat(seat.path)
		case wanted(seat):
			return seat, nil
		}
	}
	return nil, refusal
}

// read also returns how long ago the seat's game last ran.
func (s *SavedSeat) read() (age time.Duration, err error) {
	info, err := os.Stat(s.path)
	if err != nil {
		return 0, err
	}
	data, err := os.ReadFile(s.path)
	if err == nil {
		err = json.Unmarshal(data, s) // It reads the version even if other fields have changed type.
	}
	return time.Since(info.ModTime()), cmp.Or(newer.Check("format", s.Version, seatVersion), err)
}

// lockSeat returns nil if a running game holds the seat. A browser has no locks
// and needs none: each tab has a folder of its own.
func lockSeat(path string) *flock.Flock {
	lock := flock.New(path + ".lock")
	if free, err := lock.TryLock(); !free && !errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return lock
}

func removeSeat(path string) {
	_ = os.Remove(path)
	_ = os.Remove(path + ".lock")
}

// seatKeeper keeps a party's SavedSeat on disk, from a goroutine of its own. If
// the disk fails, all that is lost is the way back after a crash.
type seatKeeper struct {
	saves   chan SavedSeat
	leave   chan bool // true to remove the file
	stopped chan struct{}
}

// keepSeat takes over the file of an old seat, or else makes one when first needed.
func keepSeat(dir string, old *SavedSeat) *seatKeeper {
	k := &seatKeeper{saves: make(chan SavedSeat, 1), leave: make(chan bool, 1), stopped: make(chan struct{})}
	path, lock := filepath.Join(dir, rand.Text()+".json"), (*flock.Flock)(nil)
	if old != nil {
		path, lock = old.path, lockSeat(old.path)
	}
	go func() {
		defer close(k.stopped)
		var touches <-chan time.Time
		for {
			select {
			case seat := <-k.saves:
				if lock == nil && dir != "" && os.MkdirAll(dir, 0o700) == nil {
					lock = lockSeat(path)
				}
				if data, err := json.Marshal(seat); lock == nil || err != nil || os.WriteFile(path, data, 0o600) != nil {
					continue
				}
				touches = time.Tick(touchEvery)
			case <-touches:
			case remove := <-k.leave:
				if lock == nil {
					return
				}
				// In this order nobody can take a seat that is being given up. An
				// old seat that was never regained is left for another try.
				if remove = remove && touches != nil; remove {
					_ = os.Remove(path)
				}
				if _ = lock.Unlock(); remove {
					removeSeat(path)
				}
				return
			}
			_ = os.Chtimes(path, time.Time{}, time.Now())
		}
	}()
	return k
}

// save replaces any save that is still waiting.
func (k *seatKeeper) save(seat SavedSeat) {
	select {
	case <-k.saves:
	default:
	}
	k.saves <- seat
}

// close gives up the seat.
func (k *seatKeeper) close() {
	k.leave <- true
	select {
	case <-k.stopped:
	case <-time.After(diskWait):
	}
}
