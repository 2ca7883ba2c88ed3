package render

import (
	"math"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/cue"
	"github.com/backstep-game/backstep/internal/game/sim"
)

const (
	effectFrames = 30 // the longest that one lasts
	fadeFrames   = 3  // for one that a rollback took back
)

// effect is an event on the screen. Its picture depends only on its age, so one
// that was learned late can start partway.
type effect struct {
	cue.Cue
	age    float64
	fading float64 // frames since it was taken back, or 0
}

func (e *effect) strength() float64 { return 1 - e.fading/fadeFrames }

type effects struct {
	list  [96]effect
	count int
}

// lifeOf is short for what comes in swarms, which also gets only half of the room.
func lifeOf(kind sim.EventKind) float64 {
	if cue.Swarms(kind) {
		return 7
	}
	return effectFrames
}

func (fx *effects) live() []effect { return fx.list[:fx.count] }

func (fx *effects) start(c *cue.Cue) {
	room := len(fx.list)
	if lifeOf(c.Kind) < effectFrames {
		room /= 2
	}
	if float64(c.Late) < lifeOf(c.Kind) && fx.count < room {
		fx.list[fx.count] = effect{Cue: *c, age: float64(c.Late)}
		fx.count++
	}
}

func (fx *effects) takeBack(id uint32) {
	for i := range fx.live() {
		if fx.list[i].ID == id {
			fx.list[i].fading = 0.01
		}
	}
}

func (fx *effects) age(frames float64, slowed bool) {
	kept := fx.list[:0]
	for _, e := range fx.live() {
		if slowed && e.Kind != sim.EventKO {
			e.age += frames / sim.SlowMotionRate
		} else {
			e.age += frames
		}
		if e.fading > 0 {
			e.fading += frames
		}
		if e.age < lifeOf(e.Kind) && e.fading < fadeFrames {
			kept = append(kept, e)
		}
	}
	fx.count = len(kept)
}

var (
	ember = paint.Hex(0xff8a2b)
	frost = paint.Hex(0x7fe3ff)
	dust  = paint.Hex(0xf6e8f0)
)

// pen draws one effect around its own origin, facing +x.
type pen struct {
	*ui.Batch
	fx   *effectArt
	seed uint32
	age  float64
}

func (v *View) drawEffects(b *ui.Batch, fx *effectArt) {
	for i := range v.effects.live() {
		e := &v.effects.list[i]
		at, weight := point(e.Pos), float64(e.Weight)
		saved := b.Push(ui.At(at.X, at.Y))
		if e.Kind < sim.EventDrop && e.Facing < 0 {
			b.Push(ui.At(0, 0).Scale(-1, 1))
		}
		b.Opacity = e.strength()
		p := pen{b, fx, uint32(e.Instance)*8 + uint32(e.Part) + uint32(e.Slot)<<20, e.age}
		switch e.Kind {
		case sim.EventHit:
			outer, inner, size := ember, paint.Gold, 34+14*weight
			if e.Counter || e.Punish {
				outer, inner, size = paint.Coral, paint.Gold.Light(), size*1.2
			}
			p.ring(size*1.5, 0.55, 14, paint.Cream)
			p.shards(6+4*int(e.Weight), size*2.9, 1.1, inner)
			p.burst(size, 9+2*weight, outer, inner)
			if e.Weight > sim.WeightLight {
				p.slash(size*2.6, 0.5-noise(p.seed, 40))
			}
		case sim.EventBlock:
			p.guard(32+7*weight, frost)
		case sim.EventArmour:
			p.guard(58, paint.Gold)
			p.burst(34, 8, paint.Coral, paint.Gold)
		case sim.EventClash:
			p.ring(80, 1, 14, paint.Cream)
			p.burst(50, 11, paint.Violet, frost)
		case sim.EventGrab:
			p.ring(55, 1, 9, paint.Lime)
		case sim.EventBreak:
			b.Push(ui.At(45, 110))
			p.ring(95, 0.7, 16, paint.Lime)
			p.shards(8, 110, math.Pi, paint.Cream)
		case sim.EventSlam:
			p.shards(12, 170, math.Pi, paint.Gold)
			p.burst(66, 13, ember, paint.Gold)
			p.ring(130, 1, 14, paint.Cream)
		case sim.EventFire, sim.EventFizzle:
			colour := v.shotColour(&e.Event)
			p.ring(48, 0.6, 11, colour.Light())
			p.shards(5, 55, math.Pi, colour)
		case sim.EventBeam:
			p.beam(math.Abs((e.End.X - e.Pos.X).Float()), v.beamRadius(&e.Event), v.actors[e.Slot].glow())
		case sim.EventJump, sim.EventLand:
			if e.Part == 1 { // the arena's second jump, off nothing
				b.Push(ui.At(0, 0).Rotate(math.Pi / 2))
				p.ring(75, 0.3, 16, paint.Cream)
				break
			}
			p.dust(2, 44, 12, 1)
			p.dust(2, 44, 12, -1)
		case sim.EventFall:
			p.dust(5, 115, 21, 1)
			p.dust(5, 115, 21, -1)
		case sim.EventDash:
			p.dust(4, 80, 17, -1)
		case sim.EventBackstep:
			b.Pop(saved)
			p.rewind(at, point(e.End), v.colour(int(e.Slot)))
		case sim.EventShock:
			b.Push(ui.At(0, 95))
			p.ring(190, 1, 16, v.colour(int(e.Slot)).Light())
			p.ring(140, 1, 11, paint.White)
			p.shards(16, 250, math.Pi, v.colour(int(e.Slot)))
		case sim.EventKO:
			b.Push(ui.At(0, 100))
			if v.has(sim.Respawns) {
				b.Push(ui.At(0, 0).Scale(0.6, 0.6))
			}
			p.ring(420, 1, 26, paint.Cream)
			p.shards(18, 420, math.Pi, v.colour(int(e.Slot)))
		default:
			v.drawArenaEffect(p, e)
		}
		b.Opacity = 1
		b.Pop(saved)
	}
}

// burst is the flash of a blow: it is at its biggest almost at once.
func (p pen) burst(size, frames float64, outer, inner paint.Colour) {
	t := p.age / frames
	if t >= 1 {
		return
	}
	size *= (0.75 + 0.4*easeOut(t*4)) * (1 - t*t*t)
	shape := p.fx.bursts[(p.seed+uint32(p.age/3))%3]
	m := ui.At(0, 0).Rotate(noise(p.seed, 0)*6).Scale(size, size)
	p.Sprite(p.fx.glow, m.Scale(1.3, 1.3), ui.Tint{Colour: outer.Fade(0.7), Glow: 1})
	p.Sprite(shape, m.Scale(1.16, 1.16), tint(paint.Ink))
	p.Sprite(shape, m, tint(outer))
	p.Sprite(shape, m.Scale(0.76, 0.76), tint(inner))
	p.Sprite(shape, m.Scale(0.55*(1-t), 0.55*(1-t)), ui.Plain)
}

func (p pen) ring(radius, squash, frames float64, c paint.Colour) {
	if t := p.age / frames; t < 1 {
		radius *= 0.3 + 0.7*easeOut(t)
		p.Sprite(p.fx.ring, ui.At(0, 0).Scale(radius*squash, radius), ui.Tint{Colour: c, Dots: min(1, 1.25*(1-t))})
	}
}

// shards fly out within an angle of +x.
func (p pen) shards(count int, reach, angle float64, c paint.Colour) {
	for i := range count {
		t := p.age / (12 + 10*noise(p.seed, i+50))
		if t >= 1 {
			continue
		}
		aim := paint.Polar(1, angle*(2*(float64(i)+noise(p.seed, i))/float64(count)-1))
		tip := aim.Mul(reach * (0.5 + 0.5*noise(p.seed, i+20)) * (0.35 + 0.65*easeOut(t)))
		back, side := aim.Mul(-reach*0.3*(1-t)), pt(-aim.Y, aim.X).Mul(min(reach*0.028, 6)*(1-t))
		waist := tip.Add(back.Mul(0.3))
		p.Poly(c, tip, waist.Add(side), tip.Add(back), waist.Sub(side))
	}
}

// slash is a streak of light through a heavy blow.
func (p pen) slash(length, angle float64) {
	if t := p.age / 8; t < 1 {
		along, across := paint.Polar(length*(0.6+0.4*easeOut(t)), angle), paint.Polar(6*(1-t), angle+math.Pi/2)
		p.Poly(paint.White, along, across, along.Mul(-0.7), across.Mul(-1))
	}
}

// guard is a pane that stands between a blow and its target.
func (p pen) guard(size float64, c paint.Colour) {
	if t := p.age / 14; t < 1 {
		size *= 0.8 + 0.4*easeOut(t*2)
		p.Sprite(p.fx.shield, ui.At(0, 0).Scale(size*0.55, size), tint(c.Fade(2-2*t)))
		p.Sprite(p.fx.wave, ui.At(-8-22*easeOut(t), 0).Scale(-size*0.5, size*1.1), tint(paint.White.Fade(1-t)))
	}
	defer p.Pop(p.Push(ui.At(0, 0).Scale(-1, 1)))
	p.shards(6, size*1.9, 1.4, c.Light())
}

func (p pen) dust(count int, reach, size, side float64) {
	for i := range count {
		t := p.age / (16 + 10*noise(p.seed, i))
		if t >= 1 {
			continue
		}
		share := float64(i+1) / float64(count)
		r := size * (1.15 - 0.6*share) * (0.5 + 0.7*easeOut(t*2)) * (1 - t*t)
		at := ui.At(side*(14+reach*share*easeOut(t)), r*0.5+14*t*noise(p.seed, i+9))
		p.Sprite(p.fx.puff, at.Scale(r, r), tint(dust.Fade(0.9)))
	}
}

// beam is one active frame's light; those of the frames before it are thinner beneath.
func (p pen) beam(length, radius float64, c paint.Colour) {
	t := p.age / 7
	if t >= 1 {
		return
	}
	radius *= (1 - t) * (1 + 0.08*math.Sin(p.age*3))
	for i, colour := range [3]paint.Colour{c.Mix(paint.Coral, 0.55), c, paint.White} {
		r := radius * [3]float64{1.15, 0.95, 0.5}[i]
		if p.age < 1.5 || i > 0 {
			p.Poly(colour, pt(0, -r*0.4), pt(min(40, length), -r), pt(length, -r), pt(length+r, 0), pt(length, r), pt(min(40, length), r), pt(0, r*0.4))
		}
	}
	if p.age < 2.5 {
		for _, x := range [2]float64{0, length} {
			m := ui.At(x, 0).Rotate(p.age+x).Scale(radius+26, radius+26)
			p.Sprite(p.fx.bursts[int(p.age)], m, tint(c))
			p.Sprite(p.fx.bursts[int(p.age)], m.Scale(0.65, 0.65), ui.Plain)
		}
	}
}

// rewind is a clock that runs backward where a Backstep arrives, and streaks from where it left.
func (p pen) rewind(from, to paint.Pt, colour paint.Colour) {
	t := p.age / 20
	if t >= 1 {
		return
	}
	light := colour.Light()
	for i := range 7 {
		rise := pt(0, 15+24*float64(i))
		tail := from.Lerp(to, easeOut(t*(1+noise(p.seed, i)))).Add(rise)
		p.Poly(light.Fade(1-t), tail, to.Add(rise).Add(pt(0, 2)), to.Add(rise).Add(pt(0, -2)))
	}
	centre, radius := to.Add(pt(0, 95)), 135-50*easeOut(t)
	p.Sprite(p.fx.ring, ui.At(centre.X, centre.Y).Scale(radius, radius), tint(colour.Fade(2-2*t)))
	for i := range 12 {
		aim := paint.Polar(radius, float64(i)*math.Pi/6+2*easeOut(t))
		p.Line(centre.Add(aim.Mul(0.76)), centre.Add(aim.Mul(0.88)), 4, light.Fade(2-2*t))
	}
	for i, length := range [2]float64{0.72, 0.45} {
		p.Line(centre, centre.Add(paint.Polar(radius*length, math.Pi/2+easeOut(t)*(7-5*float64(i)))), 4, paint.Cream.Fade(1-t))
	}
}

// flash returns how much the screen is whitened, for a moment at a KO.
func (v *View) flash() float64 {
	for i := range v.effects.live() {
		if e := &v.effects.list[i]; e.Kind == sim.EventKO && e.age < 8 && v.mayFlash() && !v.has(sim.Respawns) {
			return 0.75 * (1 - e.age/8)
		}
	}
	return 0
}
