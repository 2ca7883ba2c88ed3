package match

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/adrg/xdg"
)

// Extension ends the name of a recording.
const Extension = ".bsr"

// DataDir returns the folder for recordings in the user's data folder.
func DataDir() string { return filepath.Join(xdg.DataHome, "backstep", "replays") }

// Recordings gives each match a file of its own.
type Recordings struct {
	dir  string // where files are named by date, if file is empty
	file string
	used bool // file itself holds a match of this run
	// disk, if set, stands between a recording and its file, for tests.
	disk func(io.WriteCloser) io.WriteCloser
}

// RecordIn records into a folder, which is made when it is first needed.
func RecordIn(dir string) *Recordings { return &Recordings{dir: dir} }

// RecordTo records the first match in file, and later ones beside it with a
// number. It fails now if file cannot be written, and leaves it as it is until
// there is a match to put there.
func RecordTo(file string) (*Recordings, error) {
	probe, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		err = errors.Join(probe.Close(), os.Remove(file))
	} else if errors.Is(err, fs.ErrExist) {
		if probe, err = os.OpenFile(file, os.O_WRONLY, 0); err == nil {
			err = probe.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	return &Recordings{file: file}, nil
}

// spool gives a tape the file for a match that starts now. A match that was
// recorded before a crash is recorded again in that same file.
func (r *Recordings) spool(t *tape, now time.Time, again string) {
	file, err := r.create(now, again)
	switch {
	case err != nil:
		t.note(err)
	case r.disk != nil:
		t.spool(file.Name(), r.disk(file))
	default:
		t.spool(file.Name(), file)
	}
}

func (r *Recordings) create(now time.Time, again string) (file *os.File, err error) {
	name := r.file
	switch {
	case again != "":
		return os.Create(again)
	case name == "":
		if err := os.MkdirAll(r.dir, 0o777); err != nil {
			return nil, err
		}
		name = filepath.Join(r.dir, now.Format("2006-01-02_15-04-05")+Extension)
	case !r.used || name == os.DevNull:
		r.used = true
		return os.Create(name)
	}
	_, err = claim(name, filepath.Ext(name), func(name string) (err error) {
		file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	})
	return file, err
}

// claim tries name, then name with -2, -3 and so on before its extension, until
// create finds that one does not exist yet.
func claim(name, extension string, create func(name string) error) (string, error) {
	stem := strings.TrimSuffix(name, extension)
	for n := 2; ; n++ {
		if err := create(name); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}
