package shell

import (
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/draw/gameart"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/render"
)

// Art is the window's sprite sheets: as menus draw from them, and as a render.View takes them.
type Art struct {
	gameart.Sheets
	Public *render.Art
}

// NewArt returns an Art with nothing painted yet.
func NewArt() *Art {
	public := render.NewArt()
	return &Art{gameart.Open((*gameart.Art)(public)), public}
}

// Paint draws the frame. With no image it goes through the motions.
func (sh *Shell) Paint(dst *ebiten.Image) {
	if len(sh.layers) == 0 {
		return
	}
	b, page := sh.batch, sh.page()
	b.Begin(dst)
	scene := Scene{Rules: sh.rules}
	if v := sh.layers[page].viewer; v != nil {
		scene = v.Scene()
	}
	sh.Art.DrawInto(b)
	sh.Art.Want(b.Scale())
	// A browser has one thread, so it paints ahead only while the title screen idles.
	if runtime.GOOS != "js" || len(sh.layers) == 1 && !sh.Loading {
		sh.Art.Prepare(scene.Rules)
	}
	sh.hints = sh.hints[:0]
	// Drawing a match is what asks for its art.
	sh.paintScreens(b, page)
	if sh.Loading = sh.Art.Progress() < 1; sh.Loading {
		b.Loading(sh.Art.Progress(), sh.Seconds)
		sh.shown, sh.hints = nil, sh.hints[:0]
		if sh.asking() {
			sh.Top().Draw(b)
		}
	}
	if sh.Over != nil && !sh.Loading {
		sh.Over(b)
	}
	sh.Badge.draw(b, sh.Seconds)
	sh.toast.draw(b, sh.Seconds)
	sh.Debug.Draw(b)
	sh.Debug.Drawn = b.End()
}

func (sh *Shell) paintScreens(b *ui.Batch, page int) {
	// Of a pile of cards only the top one shows.
	base := sh.layers[page].page
	base.Draw(b)
	if base != sh.Top() {
		sh.Top().Draw(b)
	}
	if sh.shown != base {
		sh.shown, sh.shownAt = base, sh.Seconds
	}
	// A wipe uncovers each new page. Input never waits for it.
	const wipeSeconds, overhang = 0.22, 160
	if done := (sh.Seconds - sh.shownAt) / wipeSeconds; done < 1 {
		edge := -overhang + (ui.Width+2*overhang)*done*(2-done)
		for i, colour := range [...]paint.Colour{paint.Violet, paint.Coral, paint.Ink} {
			b.Slab(ui.Rect{X: edge + 30*float64(i), W: ui.Width + 2*overhang, H: ui.Height}, ui.Lean, colour)
		}
	}
}

// Wipe uncovers the present page again, as if it were new.
func (sh *Shell) Wipe() { sh.shown = nil }
