package content

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/text/plaintext"
)

func TestModsFromAStrangerAreHeldToAFoldersLimits(t *testing.T) {
	for words, mods := range map[string]Mods{
		"there are 33 files": slices.Repeat(Mods{{Path: "a.toml"}}, maxFiles+1),
		"larger than":        {{Path: "bomb.toml", Data: make([]byte, 64<<20)}},
		"is also in":         {{Path: "a.toml", Data: builtinText("rook.toml")}, {Path: "a.toml", Data: builtinText("rook.toml")}},
	} {
		unpacked, err := Unpack(mods.Pack())
		if err == nil {
			_, err = unpacked.Rules()
		}
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	if _, err := Unpack(make([]byte, MaxPackedMods+1)); err == nil || !strings.Contains(err.Error(), "1024 KiB") {
		t.Errorf("got %v", err)
	}
}

func TestKeptModsLoadAsTheirFolderDid(t *testing.T) {
	mods := Mods{{Path: "/home/Kit.TOML", Data: bytes.Replace(builtinText("rook.toml"), []byte(`"rook"`), []byte(`"kit"`), 1)}}
	file := filepath.Join(t.TempDir(), "mods.ZIP")
	if err := os.WriteFile(file, mods.Pack(), 0o600); err != nil {
		t.Fatal(err)
	}
	want, _ := mods.Rules()
	if got, err := Load(file); err != nil || got.Hash() != want.Hash() || got.Hash() == Builtin().Hash() || bytes.Contains(mods.Pack(), []byte("home")) {
		t.Errorf("got %v", err)
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(Mods{{Path: "a.toml", Data: []byte("format = 1")}}.Pack())
	f.Fuzz(func(t *testing.T, packed []byte) {
		mods, _ := Unpack(packed)
		for _, text := range mods {
			if filepath.Base(text.Path) != text.Path || !plaintext.Fits(text.Path, 50) {
				t.Errorf("a file is called %q", text.Path)
			}
		}
	})
}
