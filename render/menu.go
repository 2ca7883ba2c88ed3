package render

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/figure"
)

func (a *atlas) Portrait(b *ui.Batch, c *sim.Character, palette int, r ui.Rect, lean float64, backing paint.Colour) {
	a.framedFace(b, c, palette, figure.Calm, r, lean, 1, backing)
}

func (a *atlas) framedFace(b *ui.Batch, c *sim.Character, palette int, m figure.Mood, r ui.Rect, lean, facing float64, backing paint.Colour) {
	corners := r.Corners(lean)
	b.Slab(r, lean, backing)
	b.Dots(corners, [4]float64{0, 0, 0.9, 0.9}, 5, backing.Shadow())
	if body := a.draw(fighterSubject(c, palette), c).body; body != nil {
		x, _ := r.Centre()
		size := max(r.H, min(r.W, r.H*1.15))
		b.Cropped(body.face(m, size), ui.At(x, r.Y+size/2).Scale(size*facing, size), ui.Plain, corners[:]...)
	}
	b.Frame(r, lean, 3, paint.Ink)
}

func (a *atlas) Fighter(b *ui.Batch, c *sim.Character, palette int, f sim.Fighter, x, y, zoom, seconds float64) {
	s := a.draw(fighterSubject(c, palette), c)
	if s.body == nil {
		return
	}
	if f.Facing == 0 {
		f.Facing = 1
	}
	if f.Frame == 0 {
		f.Frame = uint16(math.Mod(seconds*sim.FrameRate, 36000)) + 1
	}
	b.Oval(x, y, 52*zoom, 9*zoom, paint.Ink.Fade(0.45))
	if s.poses != c {
		s.figure, s.poses = figure.New(c), c
	}
	s.figure.Pose(&s.model, &f, figure.Moment{Clock: seconds * sim.FrameRate})
	s.body.draw(b, &s.model, ui.At(x, y).Scale(zoom, -zoom), ui.Plain)
}

func (a *atlas) Stage(b *ui.Batch, stage *sim.Stage, seconds float64) {
	if set := a.draw(subject{kind: ofStage, look: stage.Look}, nil).set; set != nil {
		cam := overview(stage)
		if !stage.Mode.Has(sim.Platforming) {
			cam.X = 140 * math.Sin(seconds*0.15)
		}
		drawStage(b, set, stage, cam, seconds)
		set.Front(b, cam, seconds)
	} else {
		b.Backdrop(seconds)
	}
}

func (a *atlas) Thumbnail(b *ui.Batch, stage *sim.Stage, r ui.Rect, seconds float64) {
	b.Fill(r.Inset(-3), paint.Ink)
	kind, size := ofThumbnail, max(r.W/ui.Width, r.H/ui.Height)
	if size > 1.5*thumbScale {
		kind = ofStage
	}
	if set := a.draw(subject{kind: kind, look: stage.Look}, nil).set; set != nil {
		b.Clip(r)
		saved := b.Push(ui.At(r.Centre()).Scale(size, size).Move(-ui.Width/2, -ui.Height/2))
		drawStage(b, set, stage, overview(stage), seconds)
		b.Pop(saved)
		b.Unclip()
	}
}
