package ui

import (
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"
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
// the shortest that serves it.
type program uint8

// Every program also draws solid colour.
const (
	plain    program = 0
	dotted   program = 1 // halftone
	pictured program = 2
	lettered program = 4
	whole            = dotted | pictured | lettered // and silhouettes
)

// with returns the program that serves two. Each is slow to compile, so no
// mixture has one of its own.
func (p program) with(q program) program {
	if p |= q; p&(p-1) != 0 {
		return whole
	}
	return p
}

// cost returns what a program takes to cover a pixel on llvmpipe, against plain.
func (p program) cost() float64 { return programs[p].cost }

func (h how) program() program {
	switch {
	case h.kind == kindSolid && h.gain == 0:
		return plain
	case h.kind == kindSolid:
		return dotted
	case h.kind == kindField:
		return lettered
	case h.gain == 0 && h.flat == 0:
		return pictured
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
	measuring = `
	field := clamp((texel.a-how.z)*how.y+0.5, 0, 1)
`
	inking = `
	texel = vec4(field)
`
	shaping = `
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

var programs = [...]struct {
	body string
	cost float64
}{
	plain:    {"", 1},
	dotted:   {printing, 2.2},
	pictured: {sampling + colouring, 4.5},
	lettered: {sampling + measuring + inking + colouring, 3.5},
	whole:    {sampling + measuring + shaping + colouring + printing, 5.7},
}

// shaders holds each program once it has been used. Only the goroutine that draws touches it.
var shaders [len(programs)]*ebiten.Shader

func (p program) shader() *ebiten.Shader {
	if shaders[p] == nil {
		var err error
		if shaders[p], err = ebiten.NewShader([]byte(opening + programs[p].body + closing)); err != nil {
			panic(fmt.Errorf("compiling a built-in shader: %w", err))
		}
	}
	return shaders[p]
}
