package app

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/backstep-game/backstep/internal/recording/recorder"
)

// exportTo numbers a name that is taken.
func exportTo(folder, name string, data []byte) (where string, err error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	path, err := recorder.Claim(filepath.Join(folder, name), filepath.Ext(name), func(path string) error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		_, err = file.Write(data)
		return errors.Join(err, file.Close())
	})
	return "as " + path, err
}
