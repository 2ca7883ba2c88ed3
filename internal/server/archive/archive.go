// Package archive keeps a server's refereed matches as files, within a total
// size, and serves them. Each match is a replay and a result. The result is
// worked out from the replay, so one that a kill cut off has a result too. The
// package knows nothing of rooms or the network, and touches no file in its
// folder that it did not name.
package archive

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/backstep-game/backstep/internal/recording"
)

const (
	replayExt, resultExt, draftExt = ".bsr", ".json", ".tmp"
	// block is the unit in which a disk gives out room. A result takes one.
	block = 4 << 10
)

// A match's id sorts by its date, and cannot be guessed: it is the only key to a
// private match.
var fileName = regexp.MustCompile(`^(\d{8}-\d{6}-[A-Z2-7]{26})(\.bsr|\.json|\.tmp)$`)

func newID(now time.Time) string { return now.UTC().Format("20060102-150405-") + rand.Text() }

// ErrFull is a write that does not fit beside the other matches under way.
var ErrFull = errors.New("the matches under way have filled the data folder's allowance")

// Archive is a folder of matches. It is safe for concurrent use.
type Archive struct {
	dir   string
	limit int64
	lock  *flock.Flock

	mu      sync.Mutex
	entries []*entry // finished, oldest first
	used    int64    // by those and by the matches under way
}

type entry struct {
	id     string
	bytes  int64 // of the replay
	result result
}

func (e *entry) size() int64 { return block + (e.bytes+block-1)/block*block }

// Open takes over a folder, which it makes if need be. It gives a result to each
// match that was cut off, and removes the oldest until the rest fit in limit bytes.
// It refuses a folder with a match that only a newer release can read.
func Open(dir string, limit int64) (*Archive, error) {
	a := &Archive{dir: dir, limit: limit, lock: flock.New(filepath.Join(dir, "backstep.lock"))}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, fmt.Errorf("making the data folder: %w", err)
	}
	if free, err := a.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking the data folder: %w", err)
	} else if !free {
		return nil, fmt.Errorf("another server is using the data folder %s", dir)
	}
	err := a.scan()
	if err == nil {
		err = a.reserve(0)
	}
	if errors.Is(err, recording.ErrNewer) {
		err = fmt.Errorf("%w; update the server, or give it another folder", err)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("reading the data folder: %w", err), a.Close())
	}
	return a, nil
}

// Close lets another server have the folder.
func (a *Archive) Close() error { return a.lock.Unlock() }

func (a *Archive) path(id, extension string) string { return filepath.Join(a.dir, id+extension) }

func (a *Archive) scan() error {
	files, err := os.ReadDir(a.dir)
	if err != nil {
		return err
	}
	var ids []string
	for _, file := range files {
		if parts := fileName.FindStringSubmatch(file.Name()); parts != nil {
			ids = append(ids, parts[1])
		}
	}
	for _, id := range slices.Compact(ids) {
		e := &entry{id: id}
		if e.result, err = readResult(a.path(id, resultExt)); err != nil {
			return err
		}
		if err := remove(a.path(id, draftExt)); err != nil {
			return err
		}
		info, err := os.Stat(a.path(id, replayExt))
		if err == nil && e.result.Ending == "" {
			err = a.conclude(e)
		}
		if errors.Is(err, recording.ErrNewer) {
			return err
		}
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errEmpty) {
			if err := a.discard(id); err != nil {
				return err
			}
			continue
		}
		// One that is damaged is kept but not listed.
		if info != nil {
			e.bytes = info.Size()
		}
		a.entries, a.used = append(a.entries, e), a.used+e.size()
	}
	return nil
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (a *Archive) discard(id string) error {
	return errors.Join(remove(a.path(id, replayExt)), remove(a.path(id, resultExt)))
}

// reserve counts some more bytes as used, and removes the oldest matches to make room.
func (a *Archive) reserve(bytes int64) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	for a.used+bytes > a.limit {
		if len(a.entries) == 0 {
			return ErrFull
		}
		oldest := a.entries[0]
		if err := a.discard(oldest.id); err != nil {
			return err
		}
		a.entries, a.used = a.entries[1:], a.used-oldest.size()
	}
	a.used += bytes
	return nil
}

// Record starts a match. It returns the replay's address below the root that
// Mount serves, and the file to write it to. Closing that files the result.
func (a *Archive) Record(title string, public bool) (path string, file io.WriteCloser, err error) {
	r := &matchFile{archive: a, entry: entry{id: newID(time.Now()), result: result{Version: version, Title: title, Public: public}}}
	if err := a.reserve(r.size()); err != nil {
		return "", nil, err
	}
	if err = a.writeResult(&r.entry); err == nil {
		r.file, err = os.OpenFile(a.path(r.id, replayExt), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o640)
	}
	if err != nil {
		return "", nil, errors.Join(err, r.abandon())
	}
	return folder + "/" + r.id + replayExt, r, nil
}

// matchFile is a match under way.
type matchFile struct {
	archive *Archive
	file    *os.File
	entry
}

func (r *matchFile) Write(b []byte) (int, error) {
	grown := entry{bytes: r.bytes + int64(len(b))}
	if more := grown.size() - r.size(); more > 0 {
		if err := r.archive.reserve(more); err != nil {
			return 0, err
		}
	}
	r.bytes = grown.bytes
	return r.file.Write(b)
}

func (r *matchFile) Close() error {
	a := r.archive
	flushed := errors.Join(r.file.Sync(), r.file.Close())
	err := a.conclude(&r.entry)
	if errors.Is(err, errEmpty) {
		return errors.Join(flushed, r.abandon())
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	at, _ := a.find(r.id)
	a.entries = slices.Insert(a.entries, at, &r.entry)
	return errors.Join(flushed, err)
}

func (r *matchFile) abandon() error {
	r.archive.mu.Lock()
	defer r.archive.mu.Unlock()
	r.archive.used -= r.size()
	return r.archive.discard(r.id)
}
