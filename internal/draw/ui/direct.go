package ui

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// Direct returns a game that draws straight into the window where it can.
// Ebitengine would clear a picture, have the game draw on that, and copy it to
// the window, and software GL pays for each of those pixel by pixel. The game
// must cover the whole of the image that it is given, whose corner may not be 0, 0.
func Direct(game ebiten.Game) ebiten.Game {
	ebiten.SetScreenClearedEveryFrame(false)
	return &direct{Game: game}
}

type direct struct {
	ebiten.Game
	bars Batch
}

// Draw touches one pixel, because Ebitengine skips a frame that has drawn nothing.
func (*direct) Draw(picture *ebiten.Image) {
	picture.SubImage(image.Rect(0, 0, 1, 1)).(*ebiten.Image).Clear()
}

func (d *direct) DrawFinalScreen(screen ebiten.FinalScreen, picture *ebiten.Image, place ebiten.GeoM) {
	var info ebiten.DebugInfo
	ebiten.ReadDebugInfo(&info)
	area, fits := placement(picture.Bounds().Size(), place)
	window, isImage := screen.(*ebiten.Image)
	if isImage {
		d.inkBars(window, area)
	}
	// Only OpenGL promises to keep what a window holds when a texture is loaded between two draws.
	if isImage && fits && info.GraphicsLibrary == ebiten.GraphicsLibraryOpenGL {
		d.Game.Draw(window.SubImage(area).(*ebiten.Image))
		return
	}
	d.Game.Draw(picture)
	ebiten.DefaultDrawFinalScreen(screen, picture, place)
}

// inkBars fills what a picture leaves of the window.
func (d *direct) inkBars(window *ebiten.Image, picture image.Rectangle) {
	b, all := &d.bars, window.Bounds()
	b.Begin(window)
	b.view = At(0, 0)
	// Ebitengine clips upside down in an OpenGL window, so a picture that is half
	// a pixel above the middle loses its top row.
	picture.Min.Y = max(picture.Min.Y, all.Max.Y-picture.Max.Y)
	for _, bar := range [...]image.Rectangle{
		{all.Min, image.Pt(picture.Min.X, all.Max.Y)}, {image.Pt(picture.Max.X, all.Min.Y), all.Max},
		{all.Min, image.Pt(all.Max.X, picture.Min.Y)}, {image.Pt(all.Min.X, picture.Max.Y), all.Max},
	} {
		if !bar.Empty() {
			b.Fill(Rect{float64(bar.Min.X), float64(bar.Min.Y), float64(bar.Dx()), float64(bar.Dy())}, paint.Ink)
		}
	}
	b.End()
}

// placement returns the pixels of the window that a picture goes to, and whether
// it goes there unstretched.
func placement(size image.Point, place ebiten.GeoM) (area image.Rectangle, fits bool) {
	x, y := place.Apply(0, 0)
	right, bottom := place.Apply(float64(size.X), float64(size.Y))
	if math.Abs(right-x-float64(size.X)) >= 2 {
		return image.Rect(int(x), int(y), int(right), int(bottom)), false
	}
	return image.Rectangle{Max: size}.Add(image.Pt(int(x), int(y))), true
}
