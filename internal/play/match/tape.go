package match

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	// tapeBytes holds a quarter of an hour, so a match does not allocate for it.
	tapeBytes = 1 << 20
	// diskWait is how long the end of a match waits for its file.
	diskWait = 3 * time.Second
)

// tape holds a match's recording, for peers who need it, and copies it to a file
// as it grows. Writing to it neither waits nor fails, because a slow or full
// disk is no reason to stop a fight: it keeps the error for the result.
type tape struct {
	name string
	err  error

	mu    sync.Mutex // the spooler reads bytes
	bytes []byte     // nil if nobody wants the recording

	grown   chan struct{} // nil without a file
	spooled chan error
}

// spool copies the tape to a file until close.
func (t *tape) spool(name string, file io.WriteCloser) {
	grown := make(chan struct{}, 1)
	grown <- struct{}{}
	t.name, t.grown, t.spooled = name, grown, make(chan error, 1)
	go func() {
		written, err := 0, error(nil)
		for range grown {
			t.mu.Lock()
			fresh := t.bytes[written:]
			t.mu.Unlock()
			if written += len(fresh); err == nil && len(fresh) > 0 {
				_, err = file.Write(fresh)
			}
		}
		t.spooled <- cmp.Or(err, file.Close())
	}()
}

func (t *tape) Write(b []byte) (int, error) {
	if t.bytes != nil {
		t.mu.Lock()
		t.bytes = append(t.bytes, b...)
		t.mu.Unlock()
		select {
		case t.grown <- struct{}{}:
		default:
		}
	}
	return len(b), nil
}

func (t *tape) note(err error) {
	if err != nil && t.err == nil {
		t.err = fmt.Errorf("recording the match: %w", err)
	}
}

func (t *tape) close() {
	if t.grown == nil {
		return
	}
	close(t.grown)
	t.grown = nil
	select {
	case err := <-t.spooled:
		t.note(err)
	case <-time.After(diskWait):
		t.note(errors.New("the disk is not answering, so the file may be cut off"))
	}
}
