package content

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// listFolder returns the paths of a folder's TOML files. Hidden ones are left
// out: they are editors' locks and macOS's resource forks.
func listFolder(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("reading the content folder: %w", err)
	}
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() && name[0] != '.' && strings.EqualFold(filepath.Ext(name), ".toml") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	switch {
	case len(paths) == 0:
		return nil, fmt.Errorf("the content folder %s has no .toml files (folders inside it are not read)", dir)
	case len(paths) > maxFiles:
		return nil, fmt.Errorf("the content folder %s has %d .toml files; the limit is %d", dir, len(paths), maxFiles)
	}
	return paths, nil
}

// Stamp sums up the names, sizes and times of a folder's files without opening
// them. When it differs from the one taken before the last Load, load again.
func Stamp(dir string) string {
	paths, err := listFolder(dir)
	if err != nil {
		return err.Error()
	}
	var stamp strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&stamp, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp.String()
}

// Export writes the built-in files into a folder, making it if need be, and
// returns their paths. If any of those paths holds something else already,
// nothing is written.
func Export(dir string) ([]string, error) {
	var paths, absent []string
	for _, name := range builtinNames {
		path := filepath.Join(dir, name)
		paths = append(paths, path)
		switch old, err := os.ReadFile(path); {
		case errors.Is(err, fs.ErrNotExist):
			absent = append(absent, name)
		case err != nil:
			return nil, err
		case !bytes.Equal(old, builtinText(name)):
			return nil, fmt.Errorf("%s differs from the built-in file, so nothing was written; export to another folder", path)
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	for _, name := range absent {
		if err := create(filepath.Join(dir, name), builtinText(name)); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// create writes a file that must not exist yet.
func create(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
