package systemfont

import (
	"image"
	"os"
	"testing"

	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// ink counts a picture's solid pixels, and those of them that have a colour.
func ink(picture *image.RGBA) (solid, coloured int) {
	for i := 0; i < len(picture.Pix); i += 4 {
		if pixel := picture.Pix[i:]; pixel[3] > 200 {
			if solid++; pixel[0] != pixel[2] {
				coloured++
			}
		}
	}
	return solid, coloured
}

func TestJapaneseAndEmojiComeFromTheSystemsFonts(t *testing.T) {
	for _, file := range []string{"droid/DroidSansFallbackFull.ttf", "noto/NotoColorEmoji.ttf"} {
		if _, err := os.Stat("/usr/share/fonts/truetype/" + file); err != nil {
			t.Skip("this test needs Debian's fonts-droid-fallback and fonts-noto-color-emoji")
		}
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	var letters Letters
	get := func(r rune) *image.RGBA {
		processes.Until(t, string(r), func() bool { return letters.Get(r) != nil })
		return letters.Get(r)
	}
	one, _ := ink(get('一'))
	if many, coloured := ink(get('鬱')); one < 80 || many < 2*one || coloured > 0 {
		t.Errorf("one stroke has %d pixels, and 29 have %d, of which %d are not white", one, many, coloured)
	}
	if solid, coloured := ink(get('🦊')); solid < 1000 || coloured < solid/2 {
		t.Errorf("the fox has %d pixels, and %d have a colour", solid, coloured)
	}
	if solid, _ := ink(get('\uFE0F')); solid > 0 {
		t.Error("a variation selector shows")
	}
	if letters.draw('\U000E0F00') != nil {
		t.Error("a character that no font has was drawn")
	}
}
