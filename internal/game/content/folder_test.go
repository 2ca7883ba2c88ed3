package content

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

// folder makes a folder from names and texts in turn.
func folder(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		write(t, filepath.Join(dir, files[i]), files[i+1])
	}
	return dir
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func named(id string) string { return strings.Replace(header, "kit", id, 1) + poke("a", `"L"`) }

func TestAFolderReplacesAndAddsByIDWhateverItsFilesAreCalled(t *testing.T) {
	var hashes []uint64
	for _, dir := range []string{
		folder(t, "1.toml", named("zed"), "2.TOML", named("abe"), "3.toml", named("Vesper"), "._3.toml", "\x00", "notes.txt", "?"),
		folder(t, "c.toml", named("zed"), "b.toml", named("abe"), "a.toml", named("vesper")),
	} {
		rules, err := Load(dir)
		if err != nil {
			t.Fatal(err)
		}
		var ids []string
		for _, c := range rules.Characters {
			ids = append(ids, c.ID)
		}
		if got := strings.Join(ids, " "); got != "rook vesper brick halo heron encore abe zed" || len(rules.Characters[1].Moves) != 1 {
			t.Errorf("got %s, and %d moves for vesper", got, len(rules.Characters[1].Moves))
		}
		hashes = append(hashes, rules.Hash())
	}
	if hashes[0] != hashes[1] || hashes[0] == Builtin().Hash() {
		t.Errorf("the hashes are %x, and the built-in one is %x", hashes, Builtin().Hash())
	}
}

func TestABadFolderIsRefused(t *testing.T) {
	var crowd []string
	for i := range maxFiles + 1 {
		crowd = append(crowd, fmt.Sprint(i, ".toml"), "")
	}
	for want, dir := range map[string]string{
		"reading the content folder":                 filepath.Join(t.TempDir(), "none"),
		"has no .toml files":                         folder(t),
		"has 33 .toml files; the limit is 32":        folder(t, crowd...),
		`b.toml:2: fighter: fighter "kit" is also i`: folder(t, "a.toml", named("kit"), "b.toml", named("kit")),
		"b.toml:10: moves.a.chip":                    folder(t, "a.toml", named("abe"), "b.toml", named("kit")+"chip = -1"),
	} {
		if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestExportedFilesLoadAsTheBuiltinsEvenAfterNotepad(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	paths, err := Export(dir)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := Export(dir); err != nil || !reflect.DeepEqual(again, paths) {
		t.Errorf("a second export gave %v, %v", again, err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		write(t, path, "\ufeff"+strings.NewReplacer("\r", "", "\n", "\r\n").Replace(string(text)))
	}
	if rules, err := Load(dir); err != nil || !reflect.DeepEqual(rules, Builtin()) {
		t.Errorf("the exported files differ from the built-ins (%v)", err)
	}
}

func TestExportLeavesAnEditedFolderAlone(t *testing.T) {
	dir := folder(t, "halo.toml", "mine")
	if _, err := Export(dir); err == nil || !strings.Contains(err.Error(), "halo.toml differs") {
		t.Errorf("got %v", err)
	}
	entries, _ := os.ReadDir(dir)
	if text, _ := os.ReadFile(filepath.Join(dir, "halo.toml")); len(entries) != 1 || string(text) != "mine" {
		t.Errorf("the folder has %d files, and the edited one says %.20q", len(entries), text)
	}
}

func TestTheStampChangesOnlyWithTheContent(t *testing.T) {
	dir := folder(t, "a.toml", "1")
	a, b := filepath.Join(dir, "a.toml"), filepath.Join(dir, "b.toml")
	for _, c := range []struct {
		what    string
		do      func() error
		changes bool
	}{
		{"nothing", func() error { return nil }, false},
		{"an editor's swap file", func() error { return os.WriteFile(filepath.Join(dir, ".a.toml.swp"), nil, 0o644) }, false},
		{"a save of the same size", func() error { return os.Chtimes(a, time.Time{}, time.Unix(1e9, 0)) }, true},
		{"a new file", func() error { return os.WriteFile(b, nil, 0o644) }, true},
		{"a removed file", func() error { return os.Remove(a) }, true},
		{"a removed folder", func() error { return os.RemoveAll(dir) }, true},
	} {
		before := Stamp(dir)
		if err := c.do(); err != nil {
			t.Fatal(err)
		}
		if changed := Stamp(dir) != before; changed != c.changes {
			t.Errorf("after %s, changed is %t", c.what, changed)
		}
	}
}
