// Package golden tests that the files of every release still open, and mean what
// they did. Each folder of testdata holds one release's, which never change:
// testdata/README.md says how to add more. `make cross` runs these tests on five
// processors, so they keep clear of the window and the network.
package golden

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// glob returns the paths that match some patterns, each of which must match one.
func glob(t *testing.T, patterns ...string) (paths []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, err := filepath.Glob(pattern)
		if err != nil || len(found) == 0 {
			t.Fatalf("nothing matches %s (%v)", pattern, err)
		}
		paths = append(paths, found...)
	}
	return paths
}

func sum(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

func TestNoGoldenFileHasChanged(t *testing.T) {
	list, err := os.ReadFile("testdata/SHA256SUMS")
	check(t, err)
	listed := map[string]bool{}
	for line := range strings.Lines(string(list)) {
		want, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if listed[name] = true; sum(t, filepath.Join("testdata", name)) != want {
			t.Errorf("%s has changed; restore it from git, and fix the code that no longer reads it", name)
		}
	}
	check(t, fs.WalkDir(os.DirFS("testdata"), ".", func(name string, entry fs.DirEntry, err error) error {
		// A hidden file is an editor's or the system's.
		if err == nil && !entry.IsDir() && strings.Contains(name, "/") && entry.Name()[0] != '.' && !listed[name] {
			t.Errorf("%s is not in testdata/SHA256SUMS", name)
		}
		return err
	}))
}
