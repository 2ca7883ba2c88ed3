package content

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

// MaxPackedMods is the most bytes of Mods that are sent to a guest, or taken from a host.
const MaxPackedMods = 1 << 20

// Mods are the files of a content folder, as they were written.
type Mods []Text

// Text is one of them.
type Text struct {
	Path string
	Data []byte
}

// ReadMods reads a content folder, or a file from Pack in its place. An empty dir has no files.
func ReadMods(dir string) (mods Mods, err error) {
	if dir == "" {
		return nil, nil
	}
	if strings.EqualFold(filepath.Ext(dir), ".zip") {
		return readPacked(dir)
	}
	paths, err := listFolder(dir)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		data, err := tomlfile.ReadText(path)
		if err != nil {
			return nil, err
		}
		mods = append(mods, Text{path, data})
	}
	return mods, nil
}

func readPacked(path string) (Mods, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	packed, err := io.ReadAll(io.LimitReader(file, MaxPackedMods+1))
	if err != nil {
		return nil, err
	}
	mods, err := Unpack(packed)
	if err != nil {
		return nil, fmt.Errorf("the mods in %s: %w", path, err)
	}
	return mods, nil
}

// Pack returns them as a zip file, which does not say where they were.
func (mods Mods) Pack() []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, text := range mods {
		// A Buffer takes all, and no file's name is too long for a zip.
		file, _ := archive.Create(filepath.Base(text.Path))
		_, _ = file.Write(text.Data)
	}
	_ = archive.Close()
	return packed.Bytes()
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9_-]+`)

// Unpack reads what a stranger's Pack made. The files get names of our own making,
// which are safe to show.
func Unpack(packed []byte) (mods Mods, err error) {
	if len(packed) > MaxPackedMods {
		return nil, fmt.Errorf("they are more than %d KiB, packed", MaxPackedMods>>10)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, err
	}
	if len(archive.File) > maxFiles {
		return nil, fmt.Errorf("there are %d files; the limit is %d", len(archive.File), maxFiles)
	}
	for i, file := range archive.File {
		in, err := file.Open()
		if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(io.LimitReader(in, tomlfile.MaxSize+1))
		if err = errors.Join(err, in.Close()); err != nil {
			return nil, err
		}
		name := unsafeInName.ReplaceAllString(strings.TrimSuffix(strings.ToLower(file.Name), ".toml"), "_")
		mods = append(mods, Text{fmt.Sprintf("%d-%.40s.toml", i+1, name), data})
	}
	return mods, nil
}
