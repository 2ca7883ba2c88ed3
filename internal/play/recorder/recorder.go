// Package recorder owns a match's recording: every part of it, its files and
// its errors. A match writes to memory, and a worker copies that to a Store, so
// no disk can hold up a frame or stop a fight.
package recorder

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/backstep-game/backstep/internal/background"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
)

const (
	// MaxParts is how many files a recording may be in. It goes on in a new one
	// whenever the match skips ahead, since the frames in between are lost.
	MaxParts = 4
	// DiskWait is how long the result of a match waits for its files.
	DiskWait = 3 * time.Second
	// partBytes holds a quarter of an hour, so that a match does not allocate for it.
	partBytes = 1 << 20
)

// Store is where recordings go. Its methods may block.
type Store interface {
	// Create makes the file for one part.
	Create(Wanted) (name string, file io.WriteCloser, err error)
	// SaveBeside puts files in a new folder, named after a recording and a suffix.
	// With nowhere to put them it returns no folder, and no error.
	SaveBeside(recording, suffix string, files []File) (folder string, err error)
}

// Wanted says which file a part should get.
type Wanted struct {
	Date time.Time
	// Again, if set, is the file that held this match before a crash.
	Again string
	// KeepOld says that a file which was named for this run holds an earlier match of it.
	KeepOld bool
}

// File is a name and its contents.
type File struct {
	Name string
	Data []byte
}

// Config sets up a Recorder.
type Config struct {
	Header replay.Header // without a Start
	// Store may be nil. Then nothing is kept, unless InMemory is set.
	Store      Store
	InMemory   bool
	Again      string // as in Wanted, for the first part
	KeepOld    bool
	Background background.Start
}

// Saved is what has become of a recording.
type Saved struct {
	Files []string // of its parts, in order
	// Folder holds what was given to Attach, if that could be saved.
	Folder    string
	FolderErr error
	// Err is the first reason why it has no file, or only part of the match.
	Err error
}

// Recorder records one match. Its methods never wait, except for Wait.
type Recorder struct {
	config   Config
	writer   replay.Writer
	writing  bool
	wake     func() // nil until there is something for the store
	finished chan struct{}

	mu       sync.Mutex // the worker shares what follows
	parts    []*part
	suffix   string
	attached []File
	closed   bool
	saved    Saved

	copying copying // the worker's own
}

// part is one replay.
type part struct {
	recorder *Recorder
	bytes    []byte
	wanted   bool // it is worth a file
	ended    bool
}

// New returns a recorder with no part yet.
func New(config Config) *Recorder {
	return &Recorder{config: config, finished: make(chan struct{})}
}

// Begin ends any part, and starts one from a state.
func (r *Recorder) Begin(state *sim.State) {
	r.endPart()
	if r.config.Store == nil && !r.config.InMemory {
		return
	}
	r.mu.Lock()
	r.parts = slices.DeleteFunc(r.parts, func(p *part) bool { return !p.wanted })
	if len(r.parts) == MaxParts {
		r.mu.Unlock()
		r.fail(errors.New("it stops early, because this game had to skip ahead so often"))
		return
	}
	next := &part{recorder: r, bytes: make([]byte, 0, partBytes)}
	r.parts = append(r.parts, next)
	r.mu.Unlock()
	header := r.config.Header
	if state.Frame > 0 {
		header.Start = state
	}
	err := r.writer.Reset(next, header)
	r.writing = err == nil
	r.fail(err)
}

func (p *part) Write(b []byte) (int, error) {
	p.recorder.mu.Lock()
	defer p.recorder.mu.Unlock()
	p.bytes = append(p.bytes, b...)
	return len(b), nil
}

// Append adds a confirmed frame.
func (r *Recorder) Append(inputs []sim.Input, checksum uint64, state *sim.State) {
	if r.writing {
		r.fail(r.writer.Append(inputs, checksum, state))
		r.Open()
	}
}

// Open gives the part its file. Otherwise it gets one with its first frame, since
// the match may skip ahead before that.
func (r *Recorder) Open() {
	if r.writing {
		r.mu.Lock()
		r.parts[len(r.parts)-1].wanted = true
		r.mu.Unlock()
		r.wakeWorker()
	}
}

// Seal adds some recent states to the part, and ends it.
func (r *Recorder) Seal(states []*sim.State) {
	for _, state := range states {
		if r.writing {
			r.fail(r.writer.Keep(state))
		}
	}
	r.endPart()
}

func (r *Recorder) endPart() {
	if r.writing {
		r.writing = false
		r.fail(r.writer.End())
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.parts {
		p.ended = true
	}
}

// Bytes returns the latest part so far, which must not be changed.
func (r *Recorder) Bytes() []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.parts) == 0 {
		return nil
	}
	return r.parts[len(r.parts)-1].bytes
}

// Attach has Close save files in a folder beside the recording.
func (r *Recorder) Attach(suffix string, files []File) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.suffix, r.attached = suffix, files
}

// Close ends the recording. A match with no frames still gets a file.
func (r *Recorder) Close() {
	r.endPart()
	r.mu.Lock()
	if r.closed {
		r.mu.Unlock()
		return
	}
	r.closed = true
	if len(r.parts) > 0 {
		r.parts[0].wanted = true
	}
	r.mu.Unlock()
	if r.config.Store == nil {
		close(r.finished)
	}
	r.wakeWorker()
}

func (r *Recorder) wakeWorker() {
	if r.config.Store == nil {
		return
	}
	if r.wake == nil {
		r.wake = r.config.Background.Worker(r.copyOut)
	}
	r.wake()
}

// fail keeps the first error.
func (r *Recorder) fail(err error) {
	if err == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.saved.Err = cmp.Or(r.saved.Err, fmt.Errorf("recording the match: %w", err))
}

// Finished reports whether the recording is closed, and the store has all of it.
func (r *Recorder) Finished() bool {
	select {
	case <-r.finished:
		return true
	default:
		return false
	}
}

// Wait waits for Finished, for up to DiskWait.
func (r *Recorder) Wait() {
	select {
	case <-r.finished:
	case <-time.After(DiskWait):
	}
}

// File returns the file of the first part, once it has one.
func (r *Recorder) File() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.saved.Files) == 0 {
		return ""
	}
	return r.saved.Files[0]
}

// Saved says what has become of a closed recording. If it has not Finished, that
// is an error, though the worker goes on trying.
func (r *Recorder) Saved() Saved {
	if !r.Finished() {
		r.fail(errors.New("the disk is not answering, so the file may be missing or cut off"))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	saved := r.saved
	saved.Files = slices.Clone(saved.Files)
	return saved
}
