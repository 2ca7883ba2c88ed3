package app

import (
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/draw/ui"
)

// display takes a function to run in the real window's Draw, and then a nil
// once that is done. It is itself nil if the tests have no window.
var display chan func(screen *ebiten.Image)

func onDisplay(draw func(screen *ebiten.Image)) {
	if display == nil {
		draw(nil)
		return
	}
	display <- draw
	display <- nil
}

func (p *player) paint() { onDisplay(p.app.paint) }

// look draws the screen and checks that there is a picture on it, and in any
// parts that are given. If BACKSTEP_SHOTS names a folder, a real window's picture
// is saved there.
func (p *player) look(name string, parts ...ui.Rect) {
	p.Helper()
	p.load()
	p.app.shownAt = -1 // past the wipe
	var picture *image.RGBA
	onDisplay(func(screen *ebiten.Image) {
		if p.app.paint(screen); screen != nil {
			picture = image.NewRGBA(screen.Bounds())
			screen.ReadPixels(picture.Pix)
			// OpenGL gives a window's rows from the bottom up.
			rows := slices.Collect(slices.Chunk(picture.Pix, picture.Stride))
			slices.Reverse(rows)
			picture.Pix = slices.Concat(rows...)
		}
	})
	if drawn := p.app.debug.drawn; drawn.Triangles == 0 || drawn.Calls > 20 {
		p.Errorf("%s took %d draw calls for %d triangles", name, drawn.Calls, drawn.Triangles)
	}
	if picture == nil {
		return
	}
	for _, part := range append(parts, ui.Screen) {
		colours := map[color.RGBA]bool{}
		for y := part.Y; y < part.Y+part.H; y += 2 {
			for x := part.X; x < part.X+part.W; x += 3 {
				colours[picture.RGBAAt(int(x), int(y))] = true
			}
		}
		if len(colours) < 200 {
			p.Errorf("%s has only %d colours in %v", name, len(colours), part)
		}
	}
	if folder := os.Getenv("BACKSTEP_SHOTS"); folder != "" {
		file, err := os.Create(filepath.Join(folder, name+".png"))
		if err != nil {
			p.Fatal(err)
		}
		if err := png.Encode(file, picture); err != nil || file.Close() != nil {
			p.Fatal("saving the picture:", err)
		}
	}
}
