package main

import (
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/examples/twinstick/internal/rules"
)

// A shape gives the distance from a point to its edge, which is negative inside.
// All the art is made of these when the game starts, so there are no files to load.
type shape func(x, y float64) float64

func circle(cx, cy, radius float64) shape {
	return func(x, y float64) float64 { return math.Hypot(x-cx, y-cy) - radius }
}

// rod runs between two points, with a radius at each.
func rod(x0, y0, r0, x1, y1, r1 float64) shape {
	return func(x, y float64) float64 {
		dx, dy := x1-x0, y1-y0
		t := min(max(((x-x0)*dx+(y-y0)*dy)/(dx*dx+dy*dy), 0), 1)
		return math.Hypot(x-x0-t*dx, y-y0-t*dy) - (r0 + t*(r1-r0))
	}
}

func union(shapes ...shape) shape {
	return func(x, y float64) float64 {
		nearest := math.Inf(1)
		for _, s := range shapes {
			nearest = min(nearest, s(x, y))
		}
		return nearest
	}
}

func (s shape) minus(hole shape) shape {
	return func(x, y float64) float64 { return max(s(x, y), -hole(x, y)) }
}

// rippled sends a wave along the part that is left of x = from, as in a tail.
func (s shape) rippled(from, slope, phase float64) shape {
	return func(x, y float64) float64 { return s(x, y+max(from-x, 0)*slope*math.Sin(x/5+phase)) }
}

// spiked repeats a spike round the origin.
func spiked(count int, spike shape) shape {
	return func(x, y float64) float64 {
		sin, cos := math.Sincos(math.Remainder(math.Atan2(y, x), 2*math.Pi/float64(count)))
		return spike(cos*math.Hypot(x, y), sin*math.Hypot(x, y))
	}
}

// texels is how many a sprite has for each unit of the sea.
const texels = 2

// paint makes a sprite that reaches so far from its middle.
func paint(reachX, reachY int, pixel func(x, y float64) (light, opacity float64)) *ebiten.Image {
	picture := image.NewRGBA(image.Rect(0, 0, 2*texels*reachX, 2*texels*reachY))
	for row := range picture.Rect.Dy() {
		for column := range picture.Rect.Dx() {
			light, opacity := pixel((float64(column)+0.5)/texels-float64(reachX), (float64(row)+0.5)/texels-float64(reachY))
			// Colours are premultiplied, so light beyond the opacity is a glow.
			grey := uint8(255 * unit(light))
			picture.SetRGBA(column, row, color.RGBA{grey, grey, grey, uint8(255 * unit(opacity))})
		}
	}
	return ebiten.NewImageFromImage(picture)
}

func unit(n float64) float64 { return min(max(n, 0), 1) }

// glowing paints a dim body with a bright rim and bright details, and a halo.
func glowing(reachX, reachY int, body, details shape) *ebiten.Image {
	return paint(reachX, reachY, func(x, y float64) (light, opacity float64) {
		toBody, toDetail := body(x, y), details(x, y)
		inside := unit(0.5 - toBody*texels)
		halo := math.Pow(unit(1-min(toBody, toDetail)/7), 3)
		flesh := 0.22 + 0.3*unit(1+toBody/6)
		lines := unit(0.5 - min(math.Abs(toBody)-0.7, toDetail)*texels)
		return max(lines, inside*flesh, (1-inside)*0.4*halo), max(lines, 0.85*inside)
	})
}

// poses is how many pictures there are of a creature's swimming.
const poses = 6

// sprites are white, to be tinted, and face right.
type sprites struct {
	creatures                                    map[rules.Species]*[poses]*ebiten.Image
	loot                                         map[rules.Loot]*ebiten.Image
	ship, beam, torpedo, spine, spark, ring, pip *ebiten.Image
}

func newSprites() *sprites {
	none, capsule := union(), circle(0, 0, 9)
	s := &sprites{
		creatures: map[rules.Species]*[poses]*ebiten.Image{},
		loot: map[rules.Loot]*ebiten.Image{
			rules.Pearl:  glowing(10, 10, circle(0, 0, 3), circle(0, 0, 3)),
			rules.Patch:  glowing(16, 16, capsule, union(rod(-4, 0, 1.6, 4, 0, 1.6), rod(0, -4, 1.6, 0, 4, 1.6))),
			rules.Barrel: glowing(16, 16, capsule, union(rod(0, 5, 0.6, 0, -5, 1.2), rod(-1, 5, 0.6, -4.5, -3, 1.2), rod(1, 5, 0.6, 4.5, -3, 1.2))),
			rules.Charge: glowing(16, 16, capsule, union(circle(0, 0, 3.2), spiked(8, rod(0, 0, 1, 6, 0, 0.5)))),
		},
		ship: glowing(28, 22,
			union(rod(-6, 0, 6.5, 8, 0, 7.5), rod(-6, 0, 6, -16, 0, 1.5), rod(-1, -8, 3, 3, -8, 3), rod(-15, -5, 1, -15, 5, 1)),
			union(circle(9, 0, 2.8), circle(2, 0, 1.7), circle(-4, 0, 1.7), rod(2, -10, 0.7, 2, -15, 0.7), rod(2, -15, 0.9, 5, -15, 0.9))),
		torpedo: glowing(16, 9, rod(-8, 0, 0.2, 5, 0, 2), rod(0, 0, 1, 5, 0, 2)),
		spine:   glowing(11, 11, circle(0, 0, 3.5), circle(0, 0, 1.5)),
		pip:     glowing(4, 4, none, circle(0, 0, 2.2)),
		spark:   paint(8, 8, func(x, y float64) (float64, float64) { return math.Pow(unit(1-math.Hypot(x, y)/8), 2), 0 }),
		ring: paint(64, 64, func(x, y float64) (float64, float64) {
			return math.Pow(unit(math.Hypot(x, y)/62), 12) * unit(63-math.Hypot(x, y)), 0
		}),
		beam: paint(70, 36, func(x, y float64) (float64, float64) {
			return 0.35 * unit((70-x)/140) * unit(1.5-1.5*math.Abs(y)/(2+(x+70)/4.2)), 0
		}),
	}
	for species, draw := range map[rules.Species]func(phase float64) *ebiten.Image{
		rules.Jelly: jelly, rules.Fry: fry, rules.Eel: eel, rules.Urchin: urchin, rules.Puffer: puffer, rules.Angler: angler,
	} {
		s.creatures[species] = new([poses]*ebiten.Image)
		for pose := range poses {
			s.creatures[species][pose] = draw(2 * math.Pi * float64(pose) / poses)
		}
	}
	return s
}

func jelly(phase float64) *ebiten.Image {
	bell := circle(0, 0, 13+math.Sin(phase)).minus(circle(-33, 0, 30))
	arms := union(rod(-3, -8, 0.7, -22, -9, 0.2), rod(-3, -3, 0.9, -29, -3, 0.2), rod(-3, 3, 0.9, -26, 3, 0.2), rod(-3, 8, 0.7, -20, 9, 0.2))
	return glowing(36, 22, bell, union(arms.rippled(-3, 0.12, phase), circle(4, -4, 1.8), circle(4, 4, 1.8)))
}

func fry(phase float64) *ebiten.Image {
	fish := union(rod(4, 0, 4.5, -6, 0, 1), rod(-6, 0, 1, -11, -4, 0.6), rod(-6, 0, 1, -11, 4, 0.6))
	return glowing(19, 14, fish.rippled(0, 0.15, phase), circle(5, -1, 1.2))
}

func eel(phase float64) *ebiten.Image {
	body := union(rod(5, 0, 7, -4, 0, 5), rod(-4, 0, 5, -44, 0, 0.5)).minus(rod(7, 1.5, 0.3, 14, 3, 3))
	spots := union(circle(5, -3, 1.5), circle(-8, 0, 1.2), circle(-15, 0, 1), circle(-22, 0, 0.8))
	return glowing(52, 18, body.rippled(-2, 0.14, phase), spots.rippled(-2, 0.14, phase))
}

func urchin(phase float64) *ebiten.Image {
	return glowing(31, 31, union(circle(0, 0, 10), spiked(11, rod(9, 0, 2.2, 21+2*math.Sin(phase), 0, 0))), union(circle(0, 0, 2.5), spiked(5, circle(6, 0, 1))))
}

func puffer(phase float64) *ebiten.Image {
	size := 17 + math.Sin(phase)
	body := union(circle(0, 0, size), spiked(14, rod(size, 0, 1.6, size+4, 0, 0)), rod(-size, 0, 2, -26, -6, 1.5), rod(-size, 0, 2, -26, 6, 1.5))
	return glowing(35, 30, body, union(circle(8, -5, 4).minus(circle(9, -5, 2)), circle(13, 4, 2.2).minus(circle(13, 4, 1)), rod(0, 3, 0.7, -6, 6+2*math.Cos(phase), 1.2)))
}

func angler(phase float64) *ebiten.Image {
	gape := 17 + 2*math.Sin(phase)
	body := union(rod(4, 0, 42, -48, 0, 7), rod(-48, 0, 6, -68, -18, 2), rod(-48, 0, 6, -68, 18, 2), rod(-14, -30, 5, -30, -44, 1), rod(-24, -24, 4, -40, -33, 1))
	details := []shape{
		circle(14, -20, 6).minus(circle(16, -20, 3)), rod(-14, 8, 1, -28, 16+3*math.Cos(phase), 3),
		rod(12, -41, 1, 34, -56, 0.8), rod(34, -56, 0.8, 56, -48, 0.6), circle(58, -43+2*math.Cos(phase), 5),
	}
	for x := 20.0; x < 44; x += 7 {
		jaw := 2 + (gape-2)*(x-8)/40
		details = append(details, rod(x, 9-jaw, 1.8, x+1, 16-jaw, 0), rod(x-3, 9+jaw, 1.8, x-2, 1+jaw, 0))
	}
	return glowing(78, 66, body.minus(rod(8, 9, 2, 48, 9, gape)).rippled(-40, 0.08, phase), union(details...))
}

// newSea paints the backdrop: shafts of light, and three ridges with kelp.
func newSea() *ebiten.Image {
	picture := image.NewRGBA(image.Rect(0, 0, screenWidth, screenHeight))
	for row := range screenHeight {
		y := float64(row)
		for column := range screenWidth {
			x, shallow := float64(column), 1-y/screenHeight
			slant := x + 0.35*y
			light := 0.3 + shallow*shallow*(0.6+0.22*math.Sin(slant/47)*math.Sin(slant/113)+0.06*math.Sin(slant/17))
			for _, ridge := range [...]float64{0, 1, 2} {
				top := 440 + 32*ridge + 22*math.Sin(x/(130-25*ridge)+2*ridge) + 7*math.Sin(x/31+ridge)
				if y < top-170 {
					continue
				}
				plant := math.Round(x/73 + ridge/3)
				stem := 73*(plant-ridge/3) + 14*math.Sin(plant*7+ridge) + 6*math.Sin(y/17+plant)
				width := min((y-top+170*math.Sin(plant*5.3+ridge))/25, 3) * (1 + 0.5*math.Sin(y/4))
				light *= 1 - 0.24*unit(max(y-top, width-math.Abs(x-stem)))
			}
			grain := float64((column*7+row*13)%4) / 4 // against banding
			picture.SetRGBA(column, row, color.RGBA{uint8(3 + 8*light + grain), uint8(2 + 72*light*light + 14*light + grain), uint8(6 + 104*light + grain), 255})
		}
	}
	return ebiten.NewImageFromImage(picture)
}
