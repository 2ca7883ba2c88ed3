package fuzz

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/backstep-game/backstep/fuzz/internal/casefile"
)

// maxCorpusFiles is how many cases a corpus folder is given. The search goes on without
// saving more.
const maxCorpusFiles = 2000

// folder is a corpus on disk: an ordinary case for each run that reached something new,
// numbered in order.
type folder struct {
	path  string
	files []string
}

func openFolder(path string) (*folder, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(path)
	f := &folder{path: path}
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && name[0] != '.' && strings.EqualFold(filepath.Ext(name), ".json") {
			f.files = append(f.files, filepath.Join(path, name))
		}
	}
	return f, err
}

func (f *folder) full() bool { return len(f.files) >= maxCorpusFiles }

// save names a file by what is in it too, so that two searches can share a folder.
func (f *folder) save(data []byte) error {
	name := filepath.Join(f.path, fmt.Sprintf("%05d-%08x.json", len(f.files)+1, crc32.ChecksumIEEE(data)))
	f.files = append(f.files, name)
	return atomic.WriteFile(name, bytes.NewReader(data))
}

// load plays a saved case offline to learn again what it reaches, since the game may have
// changed. One that is not for this search gives no trial. The trial has failed if the
// game panics, or if another processor had other checksums.
func (w *worker[G, S, I]) load(file string) (*trial[G, S, I], []sighting, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, nil, err
	}
	c, err := casefile.Decode[G](bytes.NewReader(data))
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", file, err)
	}
	if w.Adopt != nil {
		var wanted bool
		if c.Setup, wanted = w.Adopt(c.Setup); !wanted {
			return nil, nil, nil
		}
	}
	t, err := w.open(c)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", file, err)
	}
	var sightings []sighting
	if t.failure == nil {
		t.guard(func() {
			sums := []uint64{0}
			sightings = t.scout(true, nil, func(run *solo[S, I]) { sums = append(sums, run.game.Checksum(&run.state)) })
			t.compareProcessors(sums)
		})
	}
	return t, sightings, nil
}
