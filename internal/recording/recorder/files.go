package recorder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/adrg/xdg"

	"github.com/backstep-game/backstep/internal/recording"
)

// DataDir returns the folder for recordings in the user's data folder.
func DataDir() string { return filepath.Join(xdg.DataHome, "backstep", "replays") }

// folder is the Store of the user's own disk. It gives each part a file of its own.
type folder struct {
	dir  string // where files are named by date, if file is empty
	file string
	used atomic.Bool // file itself holds a match of this run
}

// In records into a folder, which is made when it is first needed.
func In(dir string) Store { return &folder{dir: dir} }

// To records the first match in file, and later ones beside it with a
// number. It fails now if file cannot be written, and leaves it as it is until
// there is a match to put there.
func To(file string) (Store, error) {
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
	return &folder{file: file}, nil
}

func (f *folder) Create(wanted Wanted) (string, io.WriteCloser, error) {
	file, err := f.create(wanted)
	if err != nil {
		return "", nil, err
	}
	return file.Name(), file, nil
}

func (f *folder) create(wanted Wanted) (file *os.File, err error) {
	name, used := f.file, f.used.Swap(true)
	switch {
	case wanted.Again != "":
		return os.Create(wanted.Again)
	case name == "":
		if err := os.MkdirAll(f.dir, 0o777); err != nil {
			return nil, err
		}
		name = filepath.Join(f.dir, wanted.Date.Local().Format("2006-01-02_15-04-05")+recording.Extension)
	case name == os.DevNull, !used && !wanted.KeepOld:
		return os.Create(name)
	}
	_, err = Claim(name, filepath.Ext(name), func(name string) (err error) {
		file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	})
	return file, err
}

func (*folder) SaveBeside(file, suffix string, files []File) (string, error) {
	if file == os.DevNull {
		return "", nil
	}
	name := strings.TrimSuffix(file, filepath.Ext(file)) + suffix
	dir, err := Claim(name, "", func(name string) error { return os.Mkdir(name, 0o777) })
	if err != nil {
		return "", err
	}
	if err := WriteFiles(dir, files); err != nil {
		return "", err
	}
	return dir, nil
}

// WriteFiles puts files in a folder that exists.
func WriteFiles(dir string, files []File) error {
	for _, file := range files {
		if err := os.WriteFile(filepath.Join(dir, file.Name), file.Data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// Claim tries name, then name with -2, -3 and so on before its extension, until
// create finds that one does not exist yet.
func Claim(name, extension string, create func(name string) error) (string, error) {
	stem := strings.TrimSuffix(name, extension)
	for n := 2; ; n++ {
		if err := create(name); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// WriteNew writes a file that must not be there yet.
func WriteNew(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
