package settings

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

// progressVersion is the newest version of the file's format.
const progressVersion = 2

// Progress is what a player has achieved alone.
type Progress struct {
	TutorialDone bool `toml:"tutorial_done"`
	// Ladders has an entry for each level of the arcade ladder, by its name.
	Ladders map[string]Ladder `toml:"ladders"`
	// Trials has the combo trials that have been passed, by the fighter's id.
	Trials map[string][]string `toml:"trials"`
}

// Pass notes some of a fighter's trials.
func (p *Progress) Pass(fighter string, trials ...string) {
	if p.Trials == nil {
		p.Trials = map[string][]string{}
	}
	p.Trials[fighter] = union(p.Trials[fighter], trials)
}

// union appends to a list what it lacks of another.
func union(list, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Ladder is the progress at one level. Fighters are named by id, so that adding
// one does not shift the others.
type Ladder struct {
	Fighter   string   `toml:"fighter"`   // of the run under way
	Rung      uint8    `toml:"rung"`      // opponents beaten in that run
	Continues uint8    `toml:"continues"` // matches lost in it
	Cleared   []string `toml:"cleared"`   // fighters who have reached the top
}

// Clear notes that some fighters have reached the top.
func (l *Ladder) Clear(fighters ...string) { l.Cleared = union(l.Cleared, fighters) }

// ProgressFile is the name of its file.
const ProgressFile = "progress.toml"

// IsProgress tells a file of progress from one of settings, by its name or its keys.
func IsProgress(path string, root tomlfile.Value) bool {
	return strings.EqualFold(filepath.Base(path), ProgressFile) || root.Get("tutorial_done").Exists() || root.Get("ladders").Exists() || root.Get("trials").Exists()
}

// OpenProgress is Open for the player's progress.
func OpenProgress(folder string) (*Store[Progress], error) {
	return open(filepath.Join(folder, ProgressFile), Progress{Ladders: map[string]Ladder{}}, ReadProgress, encodeProgress)
}

func encodeProgress(p Progress) ([]byte, error) { return encodeVersioned(progressVersion, p) }

// ReadProgress is Read for a file of progress.
func ReadProgress(path string) (Progress, error) { return read(path, decodeProgress) }

func decodeProgress(root tomlfile.Value) (Progress, error) {
	err := checkVersion(root, progressVersion)
	if err != nil {
		return Progress{}, err
	}
	var file struct {
		Version int `toml:"version"`
		Progress
	}
	file.Ladders = map[string]Ladder{}
	err = root.Decode(&file)
	return file.Progress, err
}
