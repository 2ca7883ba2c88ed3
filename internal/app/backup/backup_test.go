package backup

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/app/settings"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// machine has some files, by name.
func machine(t testing.TB, files map[string]string) Folders {
	home := t.TempDir()
	f := Folders{filepath.Join(home, "config"), filepath.Join(home, "replays")}
	for name, text := range files {
		folder := f.Config
		if isReplay(name) {
			folder = f.Replays
		}
		must(t, os.MkdirAll(folder, 0o777))
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
	}
	return f
}

// files returns all that is on a machine, in or out of its two folders.
func files(t testing.TB, f Folders) map[string]string {
	all, home := map[string]string{}, filepath.Dir(f.Config)
	must(t, filepath.WalkDir(home, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all[filepath.ToSlash(path[len(home)+1:])] = string(data)
		return err
	}))
	return all
}

func saved(t testing.TB, data []byte) string {
	path := filepath.Join(t.TempDir(), Name)
	must(t, os.WriteFile(path, data, 0o666))
	return path
}

func zipped(t testing.TB, files map[string]string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		out, err := archive.Create(name)
		must(t, err)
		_, err = out.Write([]byte(files[name]))
		must(t, err)
	}
	must(t, archive.Close())
	return data.Bytes()
}

func TestRestoringAddsAndTakesNothingAway(t *testing.T) {
	phone := machine(t, map[string]string{
		settings.File:         "name = 'Ada'\nfullscreen = true\n[keys]\nlight = ['Z']",
		settings.ProgressFile: "tutorial_done = true\n[ladders.hard]\nfighter = 'halo'\nrung = 4\ncleared = ['rook']\n[trials]\nrook = ['a b', 'c d']",
		"山田.bsr":              "theirs", "both.bsr": "the same", "clash.bsr": "theirs",
	})
	desk := machine(t, map[string]string{
		settings.File:         "name = 'Sam'\nreduce_shake = true",
		settings.ProgressFile: "[ladders.hard]\nfighter = 'brick'\nrung = 1\ncleared = ['vesper']\n[ladders.easy]\ncleared = ['halo']\n[trials]\nrook = ['c d']",
		"both.bsr":            "the same", "clash.bsr": "ours",
	})
	played := time.Date(2026, 3, 1, 20, 15, 0, 0, time.UTC)
	must(t, os.Chtimes(filepath.Join(phone.Replays, "山田.bsr"), played, played))
	var data bytes.Buffer
	packed, err := phone.Pack(&data)
	if must(t, err); packed != (Contents{true, true, 3}) {
		t.Errorf("packed %v", packed)
	}
	for _, want := range []string{"settings, progress and 2 replays", "settings, progress and 0 replays"} {
		restored, err := desk.Restore(saved(t, data.Bytes()))
		if must(t, err); restored.String() != want {
			t.Errorf("restored %v, want %s", restored, want)
		}
	}

	s, err := settings.Read(filepath.Join(desk.Config, settings.File))
	if must(t, err); s.Name != "Ada" || !s.ReduceShake || s.Fullscreen || s.Bindings.Keys[0][4][0].String() != "Z" {
		t.Errorf("the settings are %+v", s)
	}
	p, err := settings.ReadProgress(filepath.Join(desk.Config, settings.ProgressFile))
	must(t, err)
	if hard := p.Ladders["hard"]; !p.TutorialDone || hard.Fighter != "halo" || hard.Rung != 4 || !slices.Equal(hard.Cleared, []string{"vesper", "rook"}) || len(p.Ladders["easy"].Cleared) != 1 {
		t.Errorf("the progress is %+v", p)
	}
	if passed := p.Trials["rook"]; !slices.Equal(passed, []string{"c d", "a b"}) {
		t.Errorf("the trials passed are %q", passed)
	}
	if all := files(t, desk); len(all) != 6 || all["replays/clash.bsr"] != "ours" || all["replays/clash-2.bsr"] != "theirs" {
		t.Errorf("the files are %q", all)
	}
	if info, err := os.Stat(filepath.Join(desk.Replays, "山田.bsr")); err != nil || !info.ModTime().Equal(played) {
		t.Errorf("the replay lost its date: %v", err)
	}
}

var repacked = map[string]string{
	"backup/Settings.TOML": "\uFEFFname = 'Ada'\r\n", `backup\replays\a.BSR`: "a", "__MACOSX/._a.bsr": "notes", "read me.txt": "hello",
	"../../b.bsr": "b", "nul.bsr": "c", "d:\x1b[2J.bsr": "d",
}

func TestABackupThatWasPackedAgainStaysInItsFolders(t *testing.T) {
	f := machine(t, nil)
	restored, err := f.Restore(saved(t, zipped(t, repacked)))
	must(t, err)
	want := []string{"config/settings.toml", "replays/_.bsr", "replays/a.BSR", "replays/b.bsr", "replays/d__[2J.bsr"}
	if got := slices.Sorted(maps.Keys(files(t, f))); restored != (Contents{Settings: true, Replays: 4}) || !slices.Equal(got, want) {
		t.Errorf("restored %v, as %q", restored, got)
	}
}

func TestABadBackupChangesNothing(t *testing.T) {
	var huge bytes.Buffer
	archive := zip.NewWriter(&huge)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "a.bsr", Method: zip.Deflate, UncompressedSize64: maxBytes + 1})
	must(t, err)
	must(t, archive.Close())
	for want, data := range map[string][]byte{
		"only part of one": zipped(t, repacked)[:200],
		"has no settings":  zipped(t, map[string]string{"cat.png": ""}),
		"at most 512 MiB":  huge.Bytes(),
		"newer release":    zipped(t, map[string]string{"a.bsr": "a", settings.File: "name = 'Ada'", settings.ProgressFile: "version = 99"}),
		"settings.toml:1":  zipped(t, map[string]string{"a.bsr": "a", settings.File: "delay = 'soon'"}),
	} {
		f := machine(t, map[string]string{settings.File: "name = 'Sam'"})
		before := files(t, f)
		if _, err := f.Restore(saved(t, data)); err == nil || !strings.Contains(err.Error(), want) || !maps.Equal(before, files(t, f)) {
			t.Errorf("want %q and no change, got %v and %q", want, err, files(t, f))
		}
	}
}

func FuzzRestoreWritesOnlyItsOwnFiles(f *testing.F) {
	for name := range repacked {
		f.Add(name, "name = 'Ada'")
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		if len(name) > 1000 || strings.HasSuffix(name, "/") {
			return
		}
		here := machine(t, nil)
		_, _ = here.Restore(saved(t, zipped(t, map[string]string{name: text})))
		for path := range files(t, here) {
			if folder, name, _ := strings.Cut(path, "/"); strings.Contains(name, "/") || isReplay(name) != (folder == "replays") {
				t.Errorf("it wrote %q", path)
			}
		}
	})
}

func TestTheGoldenBackupIsRestoredWhole(t *testing.T) {
	const golden = "../../testkit/golden/testdata/"
	f := machine(t, nil)
	restored, err := f.Restore(golden + "v2/backup.zip")
	must(t, err)
	replay, err := os.ReadFile(golden + "v1/cut-off.bsr")
	must(t, err)
	got := files(t, f)
	if restored != (Contents{true, true, 1}) || got["replays/cut-off.bsr"] != string(replay) ||
		!strings.Contains(got["config/settings.toml"], "max_ping = 120") || !strings.Contains(got["config/progress.toml"], "continues = 7") {
		t.Errorf("restored %v:\n%s\n%s", restored, got["config/settings.toml"], got["config/progress.toml"])
	}
}
