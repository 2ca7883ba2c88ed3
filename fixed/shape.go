package fixed

// Vec is a point or a displacement. X grows to the right and Y upward.
type Vec struct {
	X Num `json:"x"`
	Y Num `json:"y"`
}

// Add returns v plus w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v minus w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Scale returns v times num divided by den.
func (v Vec) Scale(num, den int64) Vec { return Vec{v.X.Scale(num, den), v.Y.Scale(num, den)} }

// Facing returns v as it is for facing 1 (right), and mirrored for -1 (left).
func (v Vec) Facing(facing int8) Vec { return Vec{v.X * Num(facing), v.Y} }

// LenSq returns the squared length in Q32.32: a Num cannot hold the square of
// anything past 181.
func (v Vec) LenSq() int64 { return int64(v.X)*int64(v.X) + int64(v.Y)*int64(v.Y) }

// Len returns the length.
func (v Vec) Len() Num { return Num(sqrt(uint64(v.LenSq()))) }

// Box is an upright rectangle that includes its edges.
type Box struct {
	Min Vec `json:"min"`
	Max Vec `json:"max"`
}

// Add returns b moved by v.
func (b Box) Add(v Vec) Box { return Box{b.Min.Add(v), b.Max.Add(v)} }

// At places a box that was given for something at the origin facing right.
func (b Box) At(pos Vec, facing int8) Box {
	if facing < 0 {
		b.Min.X, b.Max.X = -b.Max.X, -b.Min.X
	}
	return b.Add(pos)
}

// Touches reports whether the boxes share a point.
func (b Box) Touches(c Box) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X && b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y
}

// Centre returns the middle of b.
func (b Box) Centre() Vec { return Vec{(b.Min.X + b.Max.X) / 2, (b.Min.Y + b.Max.Y) / 2} }

// Nearest returns the point of b that is closest to p.
func (b Box) Nearest(p Vec) Vec {
	return Vec{min(max(p.X, b.Min.X), b.Max.X), min(max(p.Y, b.Min.Y), b.Max.Y)}
}

// Union returns the smallest box that holds both.
func (b Box) Union(c Box) Box {
	return Box{
		Vec{min(b.Min.X, c.Min.X), min(b.Min.Y, c.Min.Y)},
		Vec{max(b.Max.X, c.Max.X), max(b.Max.Y, c.Max.Y)},
	}
}
