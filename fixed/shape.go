package fixed

// Vec is a point or a displacement.
type Vec struct {
	X Num `json:"x"`
	Y Num `json:"y"`
}

// Add returns v plus w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v minus w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Mul returns v times n.
func (v Vec) Mul(n Num) Vec { return Vec{v.X.Mul(n), v.Y.Mul(n)} }

// Scale returns v times num divided by den.
func (v Vec) Scale(num, den int64) Vec { return Vec{v.X.Scale(num, den), v.Y.Scale(num, den)} }

// Facing returns v as it is for facing 1 (right), and mirrored for -1 (left).
func (v Vec) Facing(facing int8) Vec { return Vec{v.X * Num(facing), v.Y} }

// Dot returns the dot product in steps of 1/65536², as LenSq does.
func (v Vec) Dot(w Vec) int64 { return int64(v.X)*int64(w.X) + int64(v.Y)*int64(w.Y) }

// LenSq returns the squared length in steps of 1/65536², since a Num cannot hold
// the square of anything past 181. Compare it with int64(r)*int64(r) for a Num r.
func (v Vec) LenSq() int64 { return int64(v.X)*int64(v.X) + int64(v.Y)*int64(v.Y) }

// Len returns the length.
func (v Vec) Len() Num { return Num(sqrt(uint64(v.LenSq()))) }

// WithLen returns a vector of the given length in the direction of v. The zero
// Vec stays zero.
func (v Vec) WithLen(length Num) Vec {
	if own := v.Len(); own > 0 {
		return v.Scale(int64(length), int64(own))
	}
	return v
}

// Rotate returns v turned by an angle, from X toward Y.
func (v Vec) Rotate(by Angle) Vec {
	sin, cos := by.Sin(), by.Cos()
	return Vec{Num(v.Dot(Vec{cos, -sin}) / int64(One)), Num(v.Dot(Vec{sin, cos}) / int64(One))}
}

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
