package settings

import "path/filepath"

// progressVersion is the newest version of the file's format.
const progressVersion = 1

// Progress is what a player has achieved alone.
type Progress struct {
	TutorialDone bool `toml:"tutorial_done"`
	// Ladders has an entry for each level of the arcade ladder, by its name.
	Ladders map[string]Ladder `toml:"ladders"`
}

// Ladder is the progress at one level. Fighters are named by id, so that adding
// one does not shift the others.
type Ladder struct {
	Fighter   string   `toml:"fighter"`   // of the run under way
	Rung      uint8    `toml:"rung"`      // opponents beaten in that run
	Continues uint8    `toml:"continues"` // matches lost in it
	Cleared   []string `toml:"cleared"`   // fighters who have reached the top
}

// OpenProgress is Open for the player's progress.
func OpenProgress(folder string) (*Store[Progress], error) {
	return open(filepath.Join(folder, "progress.toml"), Progress{Ladders: map[string]Ladder{}}, readProgress, encodeProgress)
}

func encodeProgress(p Progress) ([]byte, error) { return encodeVersioned(progressVersion, p) }

func readProgress(path string) (Progress, error) {
	root, err := readVersioned(path, progressVersion)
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
