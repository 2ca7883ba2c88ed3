package ui

import (
	"math"
	"slices"

	"github.com/backstep-game/backstep/internal/draw/paint"
)

// MaxCalls is the most draw calls that a frame takes, unless it changes texture
// more often than that. Showing it in the window takes up to four more.
const MaxCalls = 16

// callCost is what a draw call is worth, in screens of plain.
const callCost = 0.06

// run is triangles that follow one another and can be one draw call.
type run struct {
	program       program
	page          *page   // nil if the program reads no texture
	vertex, index int     // where it starts
	area          float64 // in screens
}

// waste returns what it would cost to draw two runs with the one program that serves both.
func (r *run) waste(next *run) float64 {
	if r.page != next.page && r.page != nil && next.page != nil {
		return math.Inf(1)
	}
	both := r.program.with(next.program).cost()
	return r.area*(both-r.program.cost()) + next.area*(both-next.program.cost())
}

// admit files the triangles that come next, which cover some pixels, under a run.
func (b *Batch) admit(p program, pixels float64) {
	b.clipLatest()
	next := run{program: p, vertex: len(b.vertices), index: len(b.indices)}
	next.area = min(1, pixels/(b.screen.A*b.screen.D*Width*Height))
	if p&(pictured|lettered) != 0 {
		next.page = b.page
	}
	n := len(b.runs)
	if n > 0 && b.runs[n-1].program == p && b.runs[n-1].waste(&next) == 0 {
		b.runs[n-1].area += next.area
		return
	}
	// Joining the slightest runs as they come keeps plan's work small.
	if n > 1 && b.runs[n-2].waste(&b.runs[n-1]) < callCost/8 {
		b.join(n - 2)
	}
	b.runs = append(b.runs, next)
}

// join makes one run of run i and the next.
func (b *Batch) join(i int) {
	r, next := &b.runs[i], &b.runs[i+1]
	r.program, r.area = r.program.with(next.program), r.area+next.area
	if r.page == nil {
		r.page = next.page
	}
	b.runs = slices.Delete(b.runs, i+1, i+2)
}

// plan joins runs, the cheapest pair first, until each call is worth its cost
// and there are few enough. It never changes the order of drawing.
func (b *Batch) plan() {
	for {
		best, least := 0, math.Inf(1)
		for i := range len(b.runs) - 1 {
			if waste := b.runs[i].waste(&b.runs[i+1]); waste < least {
				best, least = i, waste
			}
		}
		if math.IsInf(least, 1) || least > callCost && len(b.runs) <= MaxCalls {
			return
		}
		b.join(best)
	}
}

// submit makes a draw call of each run.
func (b *Batch) submit() {
	for i, r := range b.runs {
		vertices, indices := b.vertices[r.vertex:], b.indices[r.index:]
		if i+1 < len(b.runs) {
			vertices, indices = vertices[:b.runs[i+1].vertex-r.vertex], indices[:b.runs[i+1].index-r.index]
		}
		for k := range indices {
			indices[k] -= uint32(r.vertex)
		}
		if b.options.Images[0] = nil; r.page != nil {
			b.options.Images[0] = r.page.texture()
		}
		b.dst.DrawTrianglesShader32(vertices, indices, r.program.shader(), &b.options)
	}
}

// span returns the pixels that are shaded for a four-sided shape. Software GL
// shades squares of 16 whole, so each edge adds some, and the diagonal too.
func span(a, b, c, d paint.Pt) float64 {
	u, v := c.Sub(a), d.Sub(b)
	return math.Abs(u.X*v.Y-u.Y*v.X)/2 + 2*edgePixels*(math.Abs(u.X)+math.Abs(u.Y))
}

// edgePixels is how many more pixels are shaded for each pixel of an edge's length.
const edgePixels = 3
