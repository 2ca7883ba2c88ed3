package match

import (
	"cmp"
	"fmt"
	"os"
)

// tapeBytes holds a quarter of an hour, so a match does not allocate for it.
const tapeBytes = 1 << 20

// tape is where a match's recording is written. It never fails, because a full
// disk is no reason to stop a fight: it keeps the error for the result.
type tape struct {
	file *os.File
	name string
	err  error
	// bytes is a copy for the peers to see after a desync. A local match has none.
	bytes []byte
}

func (t *tape) Write(b []byte) (int, error) {
	if t.bytes != nil {
		t.bytes = append(t.bytes, b...)
	}
	if t.file != nil && t.err == nil {
		_, err := t.file.Write(b)
		t.note(err)
	}
	return len(b), nil
}

func (t *tape) note(err error) {
	if err != nil {
		t.err = cmp.Or(t.err, fmt.Errorf("recording the match: %w", err))
	}
}

func (t *tape) close() {
	if t.file != nil {
		t.note(t.file.Close())
		t.file = nil
	}
}
