package render

import (
	"math"

	"github.com/backstep-game/backstep/internal/figure"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/scenery"
)

const (
	// Everything is first painted at no more than quickScale, to get the game
	// on the screen, and then what is in use is painted again for the window.
	quickScale = 1.0
	maxScale   = 4.0  // a 4K display
	thumbScale = 0.34 // of a stage's picture in a menu

	// These count calls of Want, of which there are one or two a frame.
	settleCalls = 20   // the window has stopped changing size
	inUseCalls  = 10   // a sheet is on the screen
	forgetCalls = 3600 // a sheet belongs to rules that are gone
)

// Art holds the sprite sheets, and paints them in the background, one at a time.
// Like a View, it belongs to the goroutine that draws.
type Art struct {
	sheets   map[subject]*sheet
	painting *sheet
	done     chan artwork
	progress float64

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
	subject       subject
	character     *sim.Character
	wanted, drawn int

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

// NewArt returns an Art with nothing painted yet.
func NewArt() *Art {
	return &Art{sheets: map[subject]*sheet{}, done: make(chan artwork, 1)}
}

// Want keeps the painting going for a ruleset and a window of this many pixels
// to a unit of the virtual screen. Call it every frame; it never waits. When the
// window's size changes much, the old sheets serve until the new ones are done.
func (a *Art) Want(rules *sim.Rules, scale float64) {
	a.calls++
	if scale = max(0.25, min(scale, maxScale)); scale != a.scale {
		a.scale, a.resized = scale, a.calls
	}
	select {
	case work := <-a.done:
		a.painting.artwork, a.painting = work, nil
	default:
	}
	// What is waiting to be drawn goes first.
	for _, s := range a.sheets {
		if s.scale == 0 && a.inUse(s) {
			a.paint(s, min(a.scale, quickScale))
		}
	}
	have, total := 0, 0
	need := func(s *sheet) {
		if total++; s.scale > 0 {
			have++
		} else {
			a.paint(s, min(a.scale, quickScale))
		}
	}
	need(a.sheet(subject{kind: ofEffects}, nil))
	for i := range rules.Characters {
		for palette := range look.MaxPalettes {
			need(a.sheet(fighterSubject(&rules.Characters[i], palette), &rules.Characters[i]))
		}
	}
	for i := range rules.Stages {
		need(a.sheet(subject{kind: ofStage, look: rules.Stages[i].Look}, nil))
		need(a.sheet(subject{kind: ofThumbnail, look: rules.Stages[i].Look}, nil))
	}
	a.progress = float64(have) / float64(total)
	for key, s := range a.sheets {
		switch {
		case a.calls-s.wanted > forgetCalls:
			delete(a.sheets, key)
		case a.blurred(s) && a.calls-a.resized >= settleCalls:
			a.paint(s, a.scale)
		}
	}
}

// CanShow reports whether a match can be drawn yet, and has Want paint what it
// lacks before anything else.
func (a *Art) CanShow(rules *sim.Rules, s *sim.State) bool {
	least := min(a.draw(subject{kind: ofEffects}, nil).scale, a.draw(subject{kind: ofStage, look: rules.Stages[s.Stage].Look}, nil).scale)
	for slot, f := range s.Slots() {
		c := &rules.Characters[f.Character]
		least = min(least, a.draw(fighterSubject(c, Palette(s, slot)), c).scale)
	}
	return least > 0
}

// Progress returns how much of what Want last asked for can be drawn, from 0 to 1.
func (a *Art) Progress() float64 { return a.progress }

// Sharp reports whether all that is being drawn has been painted for this window.
func (a *Art) Sharp() bool {
	for _, s := range a.sheets {
		if a.blurred(s) {
			return false
		}
	}
	return a.progress == 1
}

func (a *Art) inUse(s *sheet) bool { return s.drawn > 0 && a.calls-s.drawn <= inUseCalls }

// blurred allows more shrinking than stretching, which shows sooner.
func (a *Art) blurred(s *sheet) bool {
	return a.inUse(s) && (a.scale > s.scale*1.12 || a.scale < s.scale*0.72)
}

func fighterSubject(c *sim.Character, palette int) subject {
	return subject{kind: ofFighter, look: c.Look, height: int32(c.Bodies[sim.Standing].Hurtbox.Max.Y), palette: palette}
}

func (a *Art) sheet(of subject, c *sim.Character) *sheet {
	s := a.sheets[of]
	if s == nil {
		s = &sheet{subject: of, character: c}
		a.sheets[of] = s
	}
	s.wanted = a.calls
	return s
}

// draw returns a sheet that is about to be drawn, which may not be painted yet.
func (a *Art) draw(of subject, c *sim.Character) *sheet {
	s := a.sheet(of, c)
	s.drawn = max(a.calls, 1)
	return s
}

// paint starts on a sheet, unless another is under way. The goroutine ends with
// its sheet whether or not anyone still wants it.
func (a *Art) paint(s *sheet, scale float64) {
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
			work.set = scenery.Paint(look.DecodeStage(of.look).Scene, math.Max(scale*thumbScale, 0.2))
		}
		a.done <- work
	}(s.subject, s.character)
}
