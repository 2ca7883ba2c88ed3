package app

import (
	"os"
	"path/filepath"

	"github.com/backstep-game/backstep/internal/recording/recorder"
)

// exportTo numbers a name that is taken.
func exportTo(folder, name string, data []byte) (where string, err error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	path, err := recorder.Claim(filepath.Join(folder, name), filepath.Ext(name), func(path string) error { return recorder.WriteNew(path, data) })
	return "as " + path, err
}
