// Package backup moves all that a player has, as one zip file, between browsers and
// machines: settings, progress and replays. Restoring one adds, and never takes away.
package backup

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/recording/recorder"
	"github.com/backstep-game/backstep/internal/text/report"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

// Name is what a backup is usually called.
const Name = "backstep-backup.zip"

// The most that one holds, unpacked.
const (
	maxBytes = 512 << 20
	maxFiles = 50_000
)

var errTooLarge = fmt.Errorf("a backup holds at most %d MiB, in %d files", maxBytes>>20, maxFiles)

// Folders is where a player's things are kept.
type Folders struct{ Config, Replays string }

// Usual returns this user's.
func Usual() Folders { return Folders{settings.Folder(), recorder.DataDir()} }

// Contents is what was packed or restored.
type Contents struct {
	Settings bool `json:"settings"`
	Progress bool `json:"progress"`
	Replays  int  `json:"replays"` // of a restore, those that were not here already
}

func (c Contents) String() string {
	var parts []string
	if c.Settings {
		parts = append(parts, "settings")
	}
	if c.Progress {
		parts = append(parts, "progress")
	}
	replays := fmt.Sprint(c.Replays, " replays")
	if c.Replays == 1 {
		replays = "1 replay"
	}
	if parts == nil {
		return replays
	}
	return strings.Join(parts, ", ") + " and " + replays
}

func (c *Contents) count(name string) {
	switch name {
	case settings.File:
		c.Settings = true
	case settings.ProgressFile:
		c.Progress = true
	default:
		c.Replays++
	}
}

// Pack writes a backup.
func (f Folders) Pack(out io.Writer) (packed Contents, err error) {
	files, err := recording.InFolder(f.Replays)
	if err != nil {
		return packed, err
	}
	archive, total := zip.NewWriter(out), int64(0)
	for _, file := range append(files, filepath.Join(f.Config, settings.File), filepath.Join(f.Config, settings.ProgressFile)) {
		info, err := os.Stat(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return packed, err
		}
		if total += info.Size(); total > maxBytes || packed.Replays == maxFiles-2 {
			return packed, errTooLarge
		}
		if err := add(archive, file, info); err != nil {
			return packed, err
		}
		packed.count(info.Name())
	}
	return packed, archive.Close()
}

func add(archive *zip.Writer, file string, info fs.FileInfo) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	header := &zip.FileHeader{Name: info.Name(), Modified: info.ModTime()}
	if isReplay(header.Name) {
		header.Name = "replays/" + header.Name
	}
	out, err := archive.CreateHeader(header)
	if err == nil {
		_, err = out.Write(data)
	}
	return err
}

func isReplay(name string) bool { return strings.EqualFold(path.Ext(name), recording.Extension) }

// Restore adds what is in a backup. Its files may be in any folders, since people unpack
// such a file and pack it again.
func (f Folders) Restore(file string) (restored Contents, err error) {
	archive, err := zip.OpenReader(file)
	if errors.Is(err, zip.ErrFormat) {
		return restored, fmt.Errorf("%s is not a backup, or only part of one", file)
	} else if err != nil {
		return restored, err
	}
	defer archive.Close() //nolint:errcheck // It was only read.
	texts, replays, err := sortOut(archive.File)
	if err != nil {
		return restored, fmt.Errorf("%s: %w", file, err)
	}
	if err := settings.Import(f.Config, texts[settings.File], texts[settings.ProgressFile]); err != nil {
		return restored, fmt.Errorf("nothing was restored: %w", err)
	}
	for name := range texts {
		restored.count(name)
	}
	for _, replay := range replays {
		isNew, err := f.keep(replay)
		if err != nil {
			return restored, fmt.Errorf("only %v were restored: %s: %w", restored, report.Safe(replay.Name), err)
		}
		if isNew {
			restored.Replays++
		}
	}
	return restored, nil
}

// baseName also takes the separator that some of Windows' programs write.
func baseName(file *zip.File) string { return path.Base(strings.ReplaceAll(file.Name, `\`, "/")) }

// sortOut reads the settings and the progress, and finds the replays.
func sortOut(files []*zip.File) (texts map[string][]byte, replays []*zip.File, err error) {
	texts = map[string][]byte{}
	room := uint64(maxBytes)
	for _, file := range files {
		if len(files) > maxFiles || file.UncompressedSize64 > room {
			return nil, nil, errTooLarge
		}
		room -= file.UncompressedSize64
		switch name := strings.ToLower(baseName(file)); {
		case strings.HasPrefix(name, "._"): // macOS's notes on a file
		case isReplay(name):
			replays = append(replays, file)
		case name == settings.File, name == settings.ProgressFile:
			if texts[name], err = unpack(file, tomlfile.MaxSize+1); err != nil {
				return nil, nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	if len(texts)+len(replays) == 0 {
		return nil, nil, errors.New("it has no settings, progress or replays")
	}
	return texts, replays, nil
}

func unpack(file *zip.File, most int64) ([]byte, error) {
	in, err := file.Open()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(in, most))
	return data, errors.Join(err, in.Close())
}

// unsafeInName is what some system does not allow in a file's name.
var unsafeInName = regexp.MustCompile(`[\p{C}<>:"|?*]|^[. ]|^(?i:con|prn|aux|nul|com\d|lpt\d)\b`)

// keep saves a replay, under a numbered name if another has its own.
func (f Folders) keep(file *zip.File) (isNew bool, err error) {
	data, err := unpack(file, maxBytes)
	if err != nil {
		return false, err
	}
	if err := os.MkdirAll(f.Replays, 0o755); err != nil {
		return false, err
	}
	name := unsafeInName.ReplaceAllString(strings.ToValidUTF8(baseName(file), "_"), "_")
	_, err = recorder.Claim(filepath.Join(f.Replays, name), path.Ext(name), func(path string) error {
		if here, err := os.ReadFile(path); err == nil && bytes.Equal(here, data) {
			return nil
		}
		if err := recorder.WriteNew(path, data); err != nil {
			return err
		}
		isNew = true
		return os.Chtimes(path, file.Modified, file.Modified) // The list of replays goes by it.
	})
	return isNew, err
}
