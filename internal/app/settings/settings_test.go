package settings

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/app/input"
)

func folderWith(t *testing.T, name, text string) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func key(t *testing.T, name string) input.Key {
	t.Helper()
	k, err := parseKey(name)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func TestSettingsRoundTrip(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "not", "made", "yet")
	store, err := Open(folder)
	if err != nil || !reflect.DeepEqual(store.Value, Default()) {
		t.Fatalf("with no file: %+v, %v", store.Value, err)
	}
	store.Value = Settings{`Zoë "O'Neil"`, "https://example.org/play", 0, 45, true, true, true, 120, PhrasesOnly, true, true, true, true, Volume{0, 5, 100}, input.DefaultBindings()}
	store.Value.Bindings.BindKey(1, input.Throw, key(t, "Space"))
	store.Value.Bindings.BindPad(input.Light, input.PadRT)
	store.Value.Bindings.Keys[0][input.Backstep] = nil
	if err := store.Save(); err != nil {
		t.Fatal(err)
	}
	again, err := Open(folder)
	if err != nil || !reflect.DeepEqual(again.Value, store.Value) {
		t.Fatalf("read back %+v, %v\nwant %+v", again.Value, err, store.Value)
	}
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestFileAsPeopleTypeIt(t *testing.T) {
	store, err := Open(folderWith(t, "settings.toml",
		"\ufeffName = ' Kit '\r\n\r\ndelay = 2\r\n[Volume]\r\nmusic = 0\r\n[keys]\r\nLight = 'space'\r\nheavy = [1, 'q']\r\n[pad]\r\nthrow = 'lt'\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	want := Default()
	want.Name, want.Delay, want.Volume.Music = "Kit", 2, 0
	want.Bindings.Keys[0][input.Light] = []input.Key{key(t, "Space")}
	want.Bindings.Keys[0][input.Heavy] = []input.Key{key(t, "Digit1"), key(t, "Q")}
	want.Bindings.Pad[input.Throw] = []input.Control{input.PadLT}
	if !reflect.DeepEqual(store.Value, want) {
		t.Errorf("read %+v\nwant %+v", store.Value, want)
	}
}

func TestTheManualsExampleReads(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/playing.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```toml")
	example, _, _ = strings.Cut(example, "```")
	if store, err := Open(folderWith(t, "settings.toml", example)); err != nil || store.Value.Name != "Kit" || store.Value.Volume != Default().Volume {
		t.Errorf("read %+v, %v", store.Value, err)
	}
}

func TestUnreadableFileIsReportedAndKept(t *testing.T) {
	for text, want := range map[string]string{
		"name = 'unfinished":                 "settings.toml:1",
		"\nfulscreen = true":                 "fullscreen",
		"new_thing = 1\nversion = 99":        "settings.toml:2: made by a newer release of Backstep: its format version is 99, and this release reads up to",
		"timeout = 1":                        "timeout",
		"delay = 99":                         `"auto" or 0 to 16`,
		"delay = 'soon'":                     `"auto" or 0 to 16`,
		"[volume]\nmusic = 101":              "settings.toml:2",
		"[keys]\nlight = 'Spacebar'":         `"Spacebar" is not a key`,
		"[keys2]\nlight = 'F10'":             "cannot be bound",
		"[pad]\nlight = 'Start'":             "cannot be bound",
		"[pad]\nlight = 'Button99'":          "not a pad control",
		"[keys]\npunch = 'J'":                "punch",
		`name = "red\u001b[31m"`:             "printable",
		"name = 'far too long to be a name'": "at most 16",
	} {
		store, err := Open(folderWith(t, "settings.toml", text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want it to mention %q", text, err, want)
		}
		if !reflect.DeepEqual(store.Value, Default()) {
			t.Errorf("%q: running with %+v", text, store.Value)
		}
		saveErr := store.Save()
		if kept, _ := os.ReadFile(store.Path); saveErr == nil || string(kept) != text {
			t.Errorf("%q: after Save (%v) the file holds %q", text, saveErr, kept)
		}
	}
}

func TestFileBrokenWhileRunningIsKept(t *testing.T) {
	store, err := Open(folderWith(t, "settings.toml", ""))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(store.Path, []byte("name ="), 0o600); err != nil {
		t.Fatal(err)
	}
	if store.Save() == nil {
		t.Error("it was overwritten")
	}
}

func TestFileMendedWhileRunningIsKept(t *testing.T) {
	const mended = "name = 'Kit'"
	store, _ := Open(folderWith(t, "settings.toml", "name = 'Kit"))
	if err := os.WriteFile(store.Path, []byte(mended), 0o600); err != nil {
		t.Fatal(err)
	}
	saveErr := store.Save()
	if kept, _ := os.ReadFile(store.Path); saveErr == nil || string(kept) != mended {
		t.Errorf("after Save (%v) the file holds %q", saveErr, kept)
	}
	if err := errors.Join(os.Remove(store.Path), store.Save(), store.Save()); err != nil {
		t.Errorf("with the file out of the way: %v", err)
	}
}

func TestSaveFollowsALink(t *testing.T) {
	dotfiles, folder := folderWith(t, "settings.toml", ""), t.TempDir()
	if err := os.Symlink(filepath.Join(dotfiles, "settings.toml"), filepath.Join(folder, "settings.toml")); err != nil {
		t.Skip("needs the right to make symbolic links (on Windows, Developer Mode):", err)
	}
	store, _ := Open(folder)
	store.Value.Name = "Kit"
	if err := store.Save(); err != nil {
		t.Fatal(err)
	}
	if target, err := Open(dotfiles); err != nil || target.Value.Name != "Kit" {
		t.Errorf("the link's target holds %+v, %v", target.Value, err)
	}
}

func TestProgressRoundTrip(t *testing.T) {
	folder := t.TempDir()
	store, _ := OpenProgress(folder)
	store.Value.TutorialDone = true
	store.Value.Ladders["hard"] = Ladder{Fighter: "brick", Rung: 2, Cleared: []string{"rook"}}
	if err := store.Save(); err != nil {
		t.Fatal(err)
	}
	again, err := OpenProgress(folder)
	if got := again.Value.Ladders["hard"]; err != nil || !again.Value.TutorialDone || got.Rung != 2 || got.Fighter != "brick" || !slices.Equal(got.Cleared, []string{"rook"}) {
		t.Errorf("read back %+v, %v", again.Value, err)
	}
}

func TestNewerProgressIsRefusedAndKept(t *testing.T) {
	const text = "medals = 3\nversion = 99\n"
	store, err := OpenProgress(folderWith(t, "progress.toml", text))
	if want := "progress.toml:2: made by a newer release of Backstep: its format version is 99"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
	saveErr := store.Save()
	if kept, _ := os.ReadFile(store.Path); saveErr == nil || string(kept) != text {
		t.Errorf("after Save (%v) the file holds %q", saveErr, kept)
	}
}

// A Mac may save an accent as a character of its own.
func TestANameWithSeparateAccentsReadsTheSame(t *testing.T) {
	store, err := Open(folderWith(t, "settings.toml", "name = \""+strings.Repeat("e\u0301", 16)+"\"\n"))
	if want := strings.Repeat("\u00e9", 16); err != nil || store.Value.Name != want {
		t.Errorf("got %q, %v; want %q", store.Value.Name, err, want)
	}
}

func TestTwoWindowsKeepEachOthersChanges(t *testing.T) {
	folder := t.TempDir()
	one, _ := Open(folder)
	other, _ := Open(folder)
	louder, rebound := Default(), Default()
	louder.Volume.Music = 100
	rebound.Volume.Master, rebound.Bindings.Keys[0][input.Light] = 5, []input.Key{input.KeySpace}
	if err := errors.Join(other.Change(Default(), rebound), one.Change(Default(), louder)); err != nil {
		t.Fatal(err)
	}
	rebound.Volume.Music = 100
	if got, err := Read(one.Path); err != nil || !reflect.DeepEqual(got, rebound) {
		t.Errorf("got %+v, %v", got, err)
	}
}
