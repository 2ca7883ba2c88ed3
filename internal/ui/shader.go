package ui

import (
	"fmt"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/backstep-game/backstep/internal/paint"
)

// how tells the shader what kind of triangle it has.
type how struct {
	kind  float32
	gain  float32 // the pitch of halftone in pixels, if any; for a field, pixels to its whole range
	level float32 // the halftone's tone; for a field, its value at the edge
	flat  float32 // for a picture, 1 draws its silhouette
}

// The kinds, as the shaders' source compares them.
const (
	kindSolid = iota
	kindPicture
	kindField
)

// program is one of the shaders. Software GL runs every line of a shader for
// every pixel, whichever way its branches go, so a run of triangles is drawn by
// the shortest that serves it. A run that needs two gets the bitwise or of them.
type program uint8

const (
	plain    program = iota // solid colour
	dotted                  // that, and halftone
	textured                // solid colour and pictures
	whole                   // everything
)

// cost is what each program takes to cover a pixel on llvmpipe, against plain.
var cost = [...]float64{plain: 1, dotted: 2, textured: 4, whole: 5}

// callCost is what a draw call is worth: this many screens of plain.
const callCost = 0.55

func (h how) program() program {
	switch {
	case h.kind == kindSolid && h.gain == 0:
		return plain
	case h.kind == kindSolid:
		return dotted
	case h.kind == kindPicture && h.gain == 0 && h.flat == 0:
		return textured
	}
	return whole
}

const (
	opening = `//kage:unit pixels
package main
func Fragment(dst vec4, src vec2, colour vec4, how vec4) vec4 {
	out := colour
`
	sampling = `
	lo := src - 0.5
	hi := src + 0.5
	t := fract(hi)
	texel := mix(
		mix(imageSrc0UnsafeAt(lo), imageSrc0UnsafeAt(vec2(hi.x, lo.y)), t.x),
		mix(imageSrc0UnsafeAt(vec2(lo.x, hi.y)), imageSrc0UnsafeAt(hi), t.x), t.y)
`
	shaping = `
	field := clamp((texel.a-how.z)*how.y+0.5, 0, 1)
	texel = mix(mix(texel, vec4(texel.a), how.w), vec4(field), step(1.5, how.x))
`
	colouring = `
	out *= mix(vec4(1), texel, step(0.5, how.x))
`
	printing = `
	if how.x < 1.5 && how.y > 0 {
		p := dst.xy - imageDstOrigin()
		cell := fract(vec2(p.x+p.y, p.x-p.y)*(0.7071/how.y)) - 0.5
		radius := max(how.z, 0) * (0.71*how.y + 1)
		out *= clamp(radius-length(cell)*how.y+0.5, 0, 1) * min(2*radius, 1)
	}
`
	closing = "return out\n}"
)

// shaders holds each program once it has been used. Only the goroutine that draws touches it.
var shaders [len(cost)]*ebiten.Shader

func (p program) shader() *ebiten.Shader {
	if shaders[p] == nil {
		body := [...]string{dotted: printing, textured: sampling + colouring, whole: sampling + shaping + colouring + printing}[p]
		var err error
		if shaders[p], err = ebiten.NewShader([]byte(opening + body + closing)); err != nil {
			panic(fmt.Errorf("compiling a built-in shader: %w", err))
		}
	}
	return shaders[p]
}

// run is the triangles that will be the next draw call.
type run struct {
	program program
	area    float64 // in screens
	waste   float64 // screens of plain, spent on a longer program than they needed
}

// admit makes room for some pixels of a program. It spends a spare draw call
// once sharing one has wasted as much as a call is worth.
func (b *Batch) admit(p program, pixels float64) {
	area, r := min(1, pixels/(b.screen.A*b.screen.D*Width*Height)), &b.run
	both := r.program | p
	waste := r.area*(cost[both]-cost[r.program]) + area*(cost[both]-cost[p])
	if waste > 0 && r.waste+waste > callCost && b.SpareCalls > 0 && len(b.indices) > 0 {
		b.SpareCalls--
		b.flush()
		both, waste = p, 0
	}
	*r = run{both, r.area + area, r.waste + waste}
}

// span returns the area of a four-sided shape.
func span(a, b, c, d paint.Pt) float64 {
	u, v := c.Sub(a), d.Sub(b)
	return math.Abs(u.X*v.Y-u.Y*v.X) / 2
}
