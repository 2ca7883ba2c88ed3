package render

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/render/internal/scenery"
)

// spectacle is what happens behind a super, and to the camera. It follows from the
// state alone, so no rollback can leave one running.
type spectacle struct {
	ground     paint.Colour
	zoom, tilt float64 // the camera's nearest, and its lean in radians
	rocks      bool    // the lean goes to and fro
}

var spectacles = map[look.Spectacle]spectacle{
	look.Traffic:     {ground: paint.Hex(0x14103a), zoom: 1.6, tilt: 0.055},
	look.Tails:       {ground: paint.Hex(0x06302e), zoom: 1.5, tilt: -0.035},
	look.Anchor:      {ground: paint.Hex(0x3a1410), zoom: 1.1},
	look.Dawn:        {ground: paint.Hex(0x1a2a66), zoom: 1, tilt: -0.02},
	look.Tide:        {ground: paint.Hex(0x0a2150), zoom: 1.15, tilt: 0.04, rocks: true},
	look.Stagelights: {ground: paint.Hex(0x1c0820), zoom: 1.2},
	look.Clockwork:   {ground: paint.Hex(0x0d0b26), zoom: 1.15, tilt: 0.025, rocks: true},
}

// show is a spectacle at one moment. It draws from the fighter's feet, facing +x, with y upward.
type show struct {
	*ui.Batch
	spectacle
	fx       *effectArt
	kind     look.Spectacle
	slot     int
	age      float64 // frames since the flash
	climax   float64 // the age of the last blow
	strength float64 // from 0 to 1, as it comes and goes
	clock    float64
	glow     paint.Colour
}

// findShow returns the spectacle under way. If there is none, its strength is 0.
func (v *View) findShow() show {
	for slot := range v.state.Slots() {
		f, fraction := v.posed(slot)
		if f.Action != sim.Attack && f.Action != sim.Throwing || v.state.Phase != sim.Fight {
			continue
		}
		move, kind := &v.character(slot).Moves[f.Move], v.looks[f.Character].Spectacle
		if move.Class != sim.ClassSuper || kind == "" {
			continue
		}
		s := show{spectacle: spectacles[kind], kind: kind, slot: slot, age: float64(f.Frame) + fraction, clock: v.clock, glow: v.actors[slot].glow()}
		s.climax = float64(move.Active().To)
		end := min(s.climax+34, float64(move.Frames))
		if f.Action == sim.Throwing {
			s.climax, end = float64(move.Hits[f.Grip].Hold), float64(f.Stun)
		} else if len(move.Hits) > 0 && move.Hits[0].Kind.IsThrow() { // It has yet to catch anyone.
			s.climax, end = math.Inf(1), s.climax+10
		}
		if s.strength = paint.Clamp((end - s.age) / 10); v.superBy() == slot {
			since, _ := v.freeze(slot)
			s.strength = paint.Clamp(since / 12)
		}
		return s
	}
	return show{}
}

// lean returns the transform of the screen that tilts it, and enlarges it to leave no gap.
func (v *View) lean() ui.Affine {
	s := &v.show
	if v.ReduceShake || v.crowded() || s.strength == 0 || s.tilt == 0 {
		return ui.At(0, 0)
	}
	angle := s.tilt * s.strength * float64(v.state.Fighters[s.slot].Facing)
	size := 1 + 1.8*math.Abs(angle)
	if s.rocks {
		angle *= math.Sin(s.clock / 9)
	}
	return ui.At(ui.Width/2, ui.Height/2).Rotate(angle).Scale(size, size).Move(-ui.Width/2, -ui.Height/2)
}

func (v *View) drawShow(b *ui.Batch, fx *effectArt) {
	s := v.show
	if s.strength == 0 {
		return
	}
	s.Batch, s.fx = b, fx
	if !v.crowded() { // where the others still need to see the stage
		b.Fill(ui.Screen.Inset(-scenery.Margin), s.ground.Fade(s.strength*[2]float64{0.88, 0.4}[count(v.ReduceFlashing)]))
	}
	at := v.actors[s.slot].pos
	defer b.Pop(b.Push(v.camera.World().Move(at.X, at.Y).Scale(float64(v.state.Fighters[s.slot].Facing), 1)))
	b.Opacity = s.strength * [2]float64{1, 0.55}[count(v.crowded())]
	switch s.kind {
	case look.Traffic:
		s.traffic()
	case look.Tails:
		s.tails()
	case look.Anchor:
		s.anchor()
	case look.Dawn:
		s.dawn()
	case look.Tide:
		s.tide()
	case look.Stagelights:
		s.stagelights()
	case look.Clockwork:
		s.clockwork()
	}
	b.Opacity = 1
}

func count(so bool) int {
	if so {
		return 1
	}
	return 0
}

func (s *show) light(at paint.Pt, radius float64, c paint.Colour) {
	s.Sprite(s.fx.glow, ui.At(at.X, at.Y).Scale(radius, radius), ui.Tint{Colour: c, Glow: 1})
}

// traffic is lanes of headlights and tail lights, and the post flying loose.
func (s *show) traffic() {
	for i := range 22 {
		way, colour := 1.0, paint.Gold.Light()
		if i%2 == 1 {
			way, colour = -1, paint.Coral
		}
		head := pt(way*(math.Mod(noise(1, i)*1500+s.clock*(26+22*noise(2, i)), 1500)-750), 10+15*float64(i))
		s.Poly(colour.Fade(0.85), head.Add(pt(0, 4)), head.Add(pt(-way*(160+200*noise(3, i)), 0)), head.Add(pt(0, -4)))
		s.light(head, 22, colour)
	}
	for i := range 12 {
		t := math.Mod(s.clock/46+noise(4, i), 1)
		at := pt(60, 110).Add(paint.Polar(70+380*t, 0.2+2.8*noise(5, i)))
		saved := s.Push(ui.At(at.X, at.Y).Rotate(t*7 + float64(i)))
		s.Slab(ui.Rect{X: -19, Y: -13, W: 38, H: 26}, 0, paint.Ink)
		s.Slab(ui.Rect{X: -17, Y: -11, W: 34, H: 22}, 0, paint.Cream)
		s.Poly(paint.Coral.Light(), pt(-17, 11), pt(0, -2), pt(17, 11))
		s.Pop(saved)
	}
}

// tails is nine of them, which fan out behind and lash forward for the last blow.
func (s *show) tails() {
	const links = 18
	root, lash := pt(-14, 62), easeOut((s.age-s.climax+8)/8)
	s.light(root, 260, s.glow.Fade(0.35))
	for _, tail := range [9]int{0, 8, 1, 7, 2, 6, 3, 5, 4} {
		for pass, colour := range [2]paint.Colour{paint.Ink, ember} {
			at, way := root, 1.15+0.27*float64(tail)-0.75*lash
			for n := range links {
				along := (float64(n) + 1) / links
				way += 0.08*math.Sin(s.clock/6-float64(n)*0.37+0.45*float64(tail)) - 0.023
				at = at.Add(paint.Polar(12.5*easeOut(s.strength), way))
				radius := 3 + 22*math.Sin(math.Pi*math.Pow(along, 1.15)*0.99)
				if pass == 0 {
					radius += 3
				} else if colour = ember.Mix(paint.Gold, along*0.6); n >= links-5 {
					colour = paint.Cream
				}
				s.Oval(at.X, at.Y, radius, radius, colour)
			}
			if pass == 1 {
				s.light(at, 36, s.glow)
			}
		}
	}
}

// anchor hangs from its chain over the victim, and falls as they do.
func (s *show) anchor() {
	fall := paint.Clamp((s.age - s.climax + 8) / 8)
	saved := s.Push(ui.At(95, 235*(1-fall*fall)+200*(1-s.strength)*(1-fall)-12).Rotate(0.07 * math.Sin(s.clock/8) * (1 - fall)))
	iron := paint.Hex(0x8fa3c9)
	for pass, colour := range [2]paint.Colour{paint.Ink, iron} {
		ink := 9 * float64(1-pass)
		for link := range 12 {
			s.Oval(0, 262+34*float64(link), [2]float64{13, 5}[link%2]+ink/2, 22+ink/2, colour)
		}
		s.Line(pt(0, 12), pt(0, 240), 30+ink, colour)
		s.Line(pt(-62-ink/2, 196), pt(62+ink/2, 196), 22+ink, colour)
		for n := -10.0; n <= 10; n++ {
			at := pt(0, 135).Add(paint.Polar(120, n*0.125-math.Pi/2))
			s.Oval(at.X, at.Y, 17+ink/2, 17+ink/2, colour)
		}
		for _, side := range [2]float64{-1, 1} {
			s.Poly(colour, pt(side*(128+ink/2), 158+ink*1.4), pt(side*(76-ink), 98-ink/2), pt(side*(150+ink), 78-ink))
		}
	}
	s.Line(pt(7, 40), pt(7, 180), 6, iron.Light())
	s.Pop(saved)
	for i := 0; i < 14 && fall == 1; i++ {
		tip := pt(95, 0).Add(paint.Polar(200+260*noise(6, i), math.Pi*(float64(i)+0.5)/14))
		s.Poly(s.glow.Fade(0.8), pt(80, 0), tip, pt(110, 0))
	}
}

// dawn is the sun coming up behind, and a lighthouse's sweep.
func (s *show) dawn() {
	sun := pt(-20, 30+120*easeOut(s.strength*0.4+s.age/s.climax*0.6))
	s.Rays(sun, 1500, 10, s.clock*0.03, s.glow.Fade(0.3))
	s.light(sun, 480, paint.Coral.Fade(0.8))
	for i, colour := range [3]paint.Colour{ember, paint.Gold, paint.Cream} {
		radius := 175 - 26*float64(i)
		s.Oval(sun.X, sun.Y, radius, radius, colour)
	}
	for i := range 7 { // the sea, with the light on it
		y, half := 12-16*float64(i), 210-22*float64(i)+14*math.Sin(s.clock/7+float64(i)*2)
		s.Fill(ui.Rect{X: -1500, Y: y - 16, W: 3000, H: 17}, s.ground.Mix(paint.Teal, 0.3-0.04*float64(i)))
		s.Slab(ui.Rect{X: sun.X - half, Y: y - 9, W: 2 * half, H: 5}, 0, paint.Gold)
	}
}

// tide is the river in flood, under a full moon.
func (s *show) tide() {
	const step = 26
	s.light(pt(120, 300), 170, paint.Cream.Fade(0.5))
	s.Oval(120, 300, 58, 58, paint.Cream)
	for row, colour := range [3]paint.Colour{paint.Hex(0x1c4fb0), paint.Hex(0x2478d9), paint.Hex(0x3fb0f0)} {
		n := float64(row)
		height := func(x float64) float64 {
			crest := 1 - math.Abs(math.Sin((x-s.clock*(5+3*n))/(120-20*n)+n))
			return (150 - 62*n + 95*crest*crest) * easeOut(s.strength)
		}
		for x := -900.0; x < 1100; x += step {
			from, to := pt(x, height(x)), pt(x+step, height(x+step))
			s.Blend([4]paint.Pt{from, to, pt(to.X, -90), pt(x, -90)}, [4]paint.Colour{colour, colour, s.ground, s.ground})
			s.Line(from, to, 7, paint.Cream)
		}
	}
}

// stagelights is a pair of curtains, and three lights hunting for the star.
func (s *show) stagelights() {
	const middle = 130
	velvet := paint.Hex(0xc41f45)
	for i := range 3 {
		n := float64(i)
		lamp, spot := pt(middle+330*(n-1), 520), pt(middle+190*math.Sin(s.clock/13+n*2.1), 0)
		colour := [3]paint.Colour{s.glow, paint.Cream, paint.Gold}[i]
		s.Poly(colour.Fade(0.28), lamp, spot.Add(pt(-95, 0)), spot.Add(pt(95, 0)))
		s.Oval(spot.X, 0, 95, 16, colour.Fade(0.6))
	}
	for _, side := range [2]float64{-1, 1} {
		for fold := range 14 {
			n := float64(fold)
			x := middle + side*(560-300*easeOut(s.strength)+44*n)
			sway := side*70*paint.Clamp(1-n/5) + 7*math.Sin(s.clock/8+n)
			s.Poly(velvet.Mix(paint.Ink, 0.35*float64(fold%2)), pt(x-side*60, 700), pt(x+side*50, 700), pt(x+side*50+sway, -90), pt(x+sway, -90))
		}
	}
	for i := range 30 {
		t := math.Mod(s.clock/70+noise(7, i), 1)
		diamond(s.Batch, pt(middle+600*(noise(8, i)-0.5)+14*math.Sin(t*12), 380*(1-t)), 6, paint.Player(i))
	}
}

// clockwork is a great dial, whose hands race backward and meet at twelve.
func (s *show) clockwork() {
	const radius = 215
	hub := pt(0, 150)
	s.light(hub, 2*radius, s.glow.Fade(0.35))
	s.Oval(hub.X, hub.Y, radius+14, radius+14, paint.Gold.Shadow())
	s.Oval(hub.X, hub.Y, radius, radius, s.ground.Mix(s.glow, 0.22))
	for mark := range 60 {
		way, long := paint.Polar(radius, float64(mark)*math.Pi/30), float64(count(mark%5 == 0))
		s.Line(hub.Add(way.Mul(0.92-0.12*long)), hub.Add(way.Mul(0.97)), 3+7*long, s.glow)
	}
	left := math.Pow(1-paint.Clamp(s.age/s.climax), 2)
	s.Line(hub, hub.Add(paint.Polar(radius*0.55, math.Pi/2-2.4*left)), 16, paint.Gold)
	s.Line(hub, hub.Add(paint.Polar(radius*0.85, math.Pi/2-22*left)), 9, paint.Cream)
}
