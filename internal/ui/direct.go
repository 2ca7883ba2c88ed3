package ui

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

// Direct returns a game that draws straight into the window where it can.
// Ebitengine would clear a picture, have the game draw on that, and copy it to
// the window, and software GL pays for each of those pixel by pixel. The game
// must cover the whole of the image that it is given, whose corner may not be 0, 0.
func Direct(game ebiten.Game) ebiten.Game {
	ebiten.SetScreenClearedEveryFrame(false)
	return direct{game}
}

type direct struct{ ebiten.Game }

// Draw touches one pixel, because Ebitengine skips a frame that has drawn nothing.
func (direct) Draw(picture *ebiten.Image) {
	picture.SubImage(image.Rect(0, 0, 1, 1)).(*ebiten.Image).Clear()
}

func (d direct) DrawFinalScreen(screen ebiten.FinalScreen, picture *ebiten.Image, place ebiten.GeoM) {
	var info ebiten.DebugInfo
	ebiten.ReadDebugInfo(&info)
	area, fits := placement(picture.Bounds().Size(), place)
	// Only OpenGL promises to keep what a window holds when a texture is loaded between two draws.
	if window, ok := screen.(*ebiten.Image); ok && fits && info.GraphicsLibrary == ebiten.GraphicsLibraryOpenGL {
		d.Game.Draw(window.SubImage(area).(*ebiten.Image))
		return
	}
	d.Game.Draw(picture)
	ebiten.DefaultDrawFinalScreen(screen, picture, place)
}

// placement returns the pixels of the window that a picture goes to, and whether
// it goes there unstretched.
func placement(size image.Point, place ebiten.GeoM) (area image.Rectangle, fits bool) {
	x, y := place.Apply(0, 0)
	right, _ := place.Apply(float64(size.X), 0)
	return image.Rectangle{Max: size}.Add(image.Pt(int(x), int(y))), math.Abs(right-x-float64(size.X)) < 2
}
