package render

import (
	"github.com/backstep-game/backstep/internal/draw/gameart"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/canvas"
	"github.com/backstep-game/backstep/render/internal/figure"
	"github.com/backstep-game/backstep/render/internal/scenery"
)

const (
	// Everything is first painted at no more than quickScale, to get the game
	// on the screen, and then what is in use is painted again for the window.
	quickScale = 1.0
	maxScale   = 4.0  // a 4K display
	thumbScale = 0.34 // of a stage's picture in a menu

	// These count calls of Want, of which there are one or two a frame.
	settleCalls = 20      // the window has stopped changing size
	inUseCalls  = 10      // a sheet is on the screen
	forgetCalls = 200_000 // about half an hour: a sheet belongs to rules that are gone
)

// atlas is what an Art hides. It holds the sprite sheets, and paints them in the
// background, one at a time. [gameart.Sheets] describes its exported methods.
type atlas struct {
	gameBatch *ui.Batch // set by DrawInto
	ownBatch  *ui.Batch // for any other program, made by the first Draw

	sheets   map[subject]*sheet
	painting *sheet
	done     chan artwork

	calls, resized int
	scale          float64
}

// subject is what a sheet shows. Rulesets that look alike share their sheets.
type subject struct {
	kind    subjectKind
	look    string
	height  int32
	palette int
}

type subjectKind uint8

const (
	ofEffects subjectKind = iota
	ofFighter
	ofStage
	ofThumbnail
)

type sheet struct {
	artwork
	subject               subject
	character             *sim.Character
	wanted, drawn, needed int

	// For a fighter in a menu:
	poses  *sim.Character
	figure *figure.Figure
	model  figure.Frame
}

// artwork is a finished sheet. Its scale is 0 until there is one.
type artwork struct {
	scale   float64
	effects *effectArt
	body    *bodyArt
	set     *scenery.Set
}

func newAtlas() *atlas {
	return &atlas{sheets: map[subject]*sheet{}, done: make(chan artwork, 1)}
}

func (a *atlas) DrawInto(b *ui.Batch) { a.gameBatch = b }

func (a *atlas) Hurry(hurry bool) { canvas.Hurry(hurry) }

func (a *atlas) Want(scale float64) {
	a.calls++
	if scale = max(0.25, min(scale, maxScale)); scale != a.scale {
		a.scale, a.resized = scale, a.calls
	}
	select {
	case work := <-a.done:
		a.painting.artwork, a.painting = work, nil
	default:
	}
	// What a match is waiting for goes first, and then what a menu is.
	for _, forMatch := range [2]bool{true, false} {
		for _, s := range a.sheets {
			if s.scale == 0 && a.inUse(s) && a.inMatch(s) == forMatch {
				a.paint(s, min(a.scale, quickScale))
			}
		}
	}
	for key, s := range a.sheets {
		switch {
		case a.calls-s.wanted > forgetCalls:
			delete(a.sheets, key)
		case a.blurred(s) && a.calls-a.resized >= settleCalls:
			a.paint(s, a.scale)
		}
	}
}

func (a *atlas) Prepare(rules *sim.Rules) (done bool) {
	done = true
	need := func(of subject, c *sim.Character) {
		if s := a.sheet(of, c); s.scale == 0 {
			a.paint(s, min(a.scale, quickScale))
			done = false
		}
	}
	need(subject{kind: ofEffects}, nil)
	for palette := range look.MaxPalettes {
		for i := range rules.Characters {
			need(fighterSubject(&rules.Characters[i], palette), &rules.Characters[i])
		}
		for i := range rules.Stages {
			need(subject{kind: ofStage, look: rules.Stages[i].Look}, nil)
			need(subject{kind: ofThumbnail, look: rules.Stages[i].Look}, nil)
		}
	}
	return done
}

func (a *atlas) CanShow(rules *sim.Rules, setup *sim.Setup, s *sim.State) bool {
	least := min(a.need(subject{kind: ofEffects}, nil).scale, a.need(subject{kind: ofStage, look: rules.Stages[s.Stage].Look}, nil).scale)
	for slot, f := range s.Slots() {
		c := &rules.Characters[f.Character]
		least = min(least, a.need(fighterSubject(c, gameart.Palette(setup, s, slot)), c).scale)
	}
	return least > 0
}

func (a *atlas) Progress() float64 {
	have, total := 0, 0
	for _, s := range a.sheets {
		if a.inMatch(s) {
			have, total = have+count(s.scale > 0), total+1
		}
	}
	if total == 0 {
		return 1
	}
	return float64(have) / float64(total)
}

// inMatch reports whether a match has asked for a sheet in this frame or the last.
func (a *atlas) inMatch(s *sheet) bool { return s.needed > 0 && a.calls-s.needed <= 2 }

func (a *atlas) Sharp() bool {
	for _, s := range a.sheets {
		if a.blurred(s) {
			return false
		}
	}
	return true
}

func (a *atlas) inUse(s *sheet) bool { return s.drawn > 0 && a.calls-s.drawn <= inUseCalls }

// blurred allows more shrinking than stretching, which shows sooner.
func (a *atlas) blurred(s *sheet) bool {
	return a.inUse(s) && (a.scale > s.scale*1.12 || a.scale < s.scale*0.72)
}

func fighterSubject(c *sim.Character, palette int) subject {
	return subject{kind: ofFighter, look: c.Look, height: int32(c.Bodies[sim.Standing].Hurtbox.Max.Y), palette: palette}
}

func (a *atlas) sheet(of subject, c *sim.Character) *sheet {
	s := a.sheets[of]
	if s == nil {
		s = &sheet{subject: of, character: c}
		a.sheets[of] = s
	}
	s.wanted = a.calls
	return s
}

// draw returns a sheet that is about to be drawn, which may not be painted yet.
func (a *atlas) draw(of subject, c *sim.Character) *sheet {
	s := a.sheet(of, c)
	s.drawn = max(a.calls, 1)
	return s
}

// need is draw for a sheet that a match cannot be shown without.
func (a *atlas) need(of subject, c *sim.Character) *sheet {
	s := a.draw(of, c)
	s.needed = s.drawn
	return s
}

// paint starts on a sheet, unless another is under way. The goroutine ends with
// its sheet whether or not anyone still wants it.
func (a *atlas) paint(s *sheet, scale float64) {
	if a.painting != nil {
		return
	}
	a.painting = s
	go func(of subject, c *sim.Character) {
		work := artwork{scale: scale}
		switch of.kind {
		case ofEffects:
			work.effects = paintEffects(scale * closeZoom)
		case ofFighter:
			work.body = paintBody(c, of.palette, scale)
		case ofStage:
			work.set = scenery.Paint(look.DecodeStage(of.look).Scene, scale)
		case ofThumbnail:
			work.set = scenery.Paint(look.DecodeStage(of.look).Scene, max(scale*thumbScale, 0.2))
		}
		a.done <- work
	}(s.subject, s.character)
}
