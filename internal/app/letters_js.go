package app

import (
	"image"
	"image/draw"
	"syscall/js"

	"github.com/backstep-game/backstep/internal/draw/ui"
)

// borrowLetters has the browser draw the characters that the game's alphabet lacks.
func borrowLetters(page js.Value) {
	ui.SystemLetter = func(r rune) *image.RGBA {
		drawn := page.Call("drawLetter", string(r))
		straight := image.NewNRGBA(image.Rect(0, 0, drawn.Get("width").Int(), drawn.Get("height").Int()))
		js.CopyBytesToGo(straight.Pix, drawn.Get("data"))
		picture := image.NewRGBA(straight.Rect)
		draw.Draw(picture, picture.Rect, straight, image.Point{}, draw.Src)
		return picture
	}
}
