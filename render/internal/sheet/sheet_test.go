package main

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEachSheetIsAPictureOfAFighter(t *testing.T) {
	for _, show := range []string{"moves", "actions", "cast"} {
		o := options{Show: show, Out: filepath.Join(t.TempDir(), "sheet.png"), Fighter: "rook", Scale: 0.2}
		if err := o.write(); err != nil {
			t.Fatal(err)
		}
		file, err := os.ReadFile(o.Out)
		if err != nil {
			t.Fatal(err)
		}
		picture, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		// Nothing but Rook's jacket is yellow.
		yellow := 0
		for y := range picture.Bounds().Dy() {
			for x := range picture.Bounds().Dx() {
				if r, g, b, _ := picture.At(x, y).RGBA(); r > 0xc000 && g > 0x8000 && b < 0x5000 {
					yellow++
				}
			}
		}
		if yellow < 20 {
			t.Errorf("%s has only %d pixels of her jacket", show, yellow)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for says, o := range map[string]options{"--scale": {Scale: 99}, `"nobody"`: {Scale: 1, Fighter: "nobody"}} {
		if err := o.write(); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want an error with %s", err, says)
		}
	}
}
