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
	"github.com/backstep-game/backstep/internal/recording"
)

const (
	// MaxParts is how many files a recording may be in. It goes on in a new one
	// whenever the match skips ahead, since the frames in between are lost.
	MaxParts = 4
	// DiskWait is how long the result of a match waits for its files.
	DiskWait = 3 * time.Second
	// partBytes holds ten minutes of Backstep, so that a match does not allocate for it.
	partBytes = 1 << 20
)

// Store is where recordings go. Its methods may block.
type Store interface {
	// Create makes the file for one part.
	Create(Wanted) (name string, file io.WriteCloser, err error)
	// SaveBeside puts files in a new folder, named after a recording and a suffix.
	// With nowhere to put them it returns no folder, and no error.
	SaveBeside(file, suffix string, files []File) (folder string, err error)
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
	Date time.Time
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

// Writer writes one part.
type Writer[S any, I comparable] interface {
	Append(inputs []I, checksum uint64, state *S) error
	Tick(recording.Tick) error
	Keep(frame int, state *S) error
	End() error
}

// Recorder records one match. Its methods never wait, except for Wait.
type Recorder[S any, I comparable] struct {
	parts
	begin  func(out io.Writer, frame int, state *S) (Writer[S, I], error)
	writer Writer[S, I] // nil between parts
}

// parts is all of a Recorder that does not depend on the game.
type parts struct {
	config   Config
	wake     func() // nil until there is something for the store
	finished chan struct{}

	mu     sync.Mutex // the worker shares what follows
	list   []*part
	suffix string
	attach func() []File
	closed bool
	saved  Saved

	copying copying // the worker's own
}

// part is one replay.
type part struct {
	recorder *parts
	bytes    []byte
	wanted   bool // it is worth a file
	ended    bool
}

// New returns a recorder with no part yet. It calls begin to write the header of each.
func New[S any, I comparable](config Config, begin func(out io.Writer, frame int, state *S) (Writer[S, I], error)) *Recorder[S, I] {
	return &Recorder[S, I]{parts: parts{config: config, finished: make(chan struct{})}, begin: begin}
}

// Begin ends any part, and starts one from the state of a frame.
func (r *Recorder[S, I]) Begin(frame int, state *S) {
	r.endPart()
	if r.config.Store == nil && !r.config.InMemory {
		return
	}
	r.mu.Lock()
	r.list = slices.DeleteFunc(r.list, func(p *part) bool { return !p.wanted })
	if len(r.list) == MaxParts {
		r.mu.Unlock()
		r.fail(errors.New("it stops early, because this game had to skip ahead so often"))
		return
	}
	next := &part{recorder: &r.parts, bytes: make([]byte, 0, partBytes)}
	r.list = append(r.list, next)
	r.mu.Unlock()
	writer, err := r.begin(next, frame, state)
	r.fail(err)
	if err == nil {
		r.writer = writer
	}
}

func (p *part) Write(b []byte) (int, error) {
	p.recorder.mu.Lock()
	defer p.recorder.mu.Unlock()
	p.bytes = append(p.bytes, b...)
	return len(b), nil
}

// Append adds a confirmed frame.
func (r *Recorder[S, I]) Append(inputs []I, checksum uint64, state *S) {
	if r.writer != nil {
		r.fail(r.writer.Append(inputs, checksum, state))
		r.Open()
	}
}

// Open gives the part its file. Otherwise it gets one with its first frame, since
// the match may skip ahead before that.
func (r *Recorder[S, I]) Open() {
	if r.writer != nil {
		r.mu.Lock()
		r.list[len(r.list)-1].wanted = true
		r.mu.Unlock()
		r.wakeWorker()
	}
}

// Tick adds to the timeline.
func (r *Recorder[S, I]) Tick(tick recording.Tick) {
	if r.writer != nil {
		r.fail(r.writer.Tick(tick))
	}
}

// Keep adds a recent state to the part.
func (r *Recorder[S, I]) Keep(frame int, state *S) {
	if r.writer != nil {
		r.fail(r.writer.Keep(frame, state))
	}
}

// EndPart ends the part, and returns its Bytes.
func (r *Recorder[S, I]) EndPart() []byte {
	r.endPart()
	return r.Bytes()
}

func (r *Recorder[S, I]) endPart() {
	if r.writer != nil {
		r.fail(r.writer.End())
		r.writer = nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.list {
		p.ended = true
	}
}

// Bytes returns the latest part so far, which must not be changed.
func (r *parts) Bytes() []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.list) == 0 {
		return nil
	}
	return r.list[len(r.list)-1].bytes
}

// Attach has Close save files in a folder beside the recording. The worker makes them.
func (r *parts) Attach(suffix string, files func() []File) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.suffix, r.attach = suffix, files
}

// Close ends the recording. A match with no frames still gets a file.
func (r *Recorder[S, I]) Close() {
	r.endPart()
	r.mu.Lock()
	if r.closed {
		r.mu.Unlock()
		return
	}
	r.closed = true
	if len(r.list) > 0 {
		r.list[0].wanted = true
	}
	r.mu.Unlock()
	if r.config.Store == nil {
		close(r.finished)
	}
	r.wakeWorker()
}

func (r *parts) wakeWorker() {
	if r.config.Store == nil {
		return
	}
	if r.wake == nil {
		r.wake = r.config.Background.Worker(r.copyOut)
	}
	r.wake()
}

// fail keeps the first error.
func (r *parts) fail(err error) {
	if err == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.saved.Err = cmp.Or(r.saved.Err, fmt.Errorf("recording the match: %w", err))
}

// Finished reports whether the recording is closed, and the store has all of it.
func (r *parts) Finished() bool {
	select {
	case <-r.finished:
		return true
	default:
		return false
	}
}

// Wait waits for Finished, for up to DiskWait.
func (r *parts) Wait() {
	select {
	case <-r.finished:
	case <-time.After(DiskWait):
	}
}

// File returns the file of the first part, once it has one.
func (r *parts) File() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.saved.Files) == 0 {
		return ""
	}
	return r.saved.Files[0]
}

// Saved says what has become of a closed recording. If it has not Finished, that
// is an error, though the worker goes on trying.
func (r *parts) Saved() Saved {
	if !r.Finished() {
		r.fail(errors.New("the disk is not answering, so the file may be missing or cut off"))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	saved := r.saved
	saved.Files = slices.Clone(saved.Files)
	return saved
}
