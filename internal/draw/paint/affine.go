package paint

import "math"

// Affine takes x, y to A*x + B*y + X, C*x + D*y + Y.
type Affine struct{ A, B, C, D, X, Y float64 }

// Apply transforms a point.
func (m Affine) Apply(p Pt) Pt { return Pt{m.A*p.X + m.B*p.Y + m.X, m.C*p.X + m.D*p.Y + m.Y} }

// Undo returns the point that m takes to p.
func (m Affine) Undo(p Pt) Pt {
	x, y, det := p.X-m.X, p.Y-m.Y, m.A*m.D-m.B*m.C
	return Pt{(m.D*x - m.B*y) / det, (m.A*y - m.C*x) / det}
}

// Origin returns where m takes 0, 0.
func (m Affine) Origin() Pt { return Pt{m.X, m.Y} }

// Zoom returns how much longer m makes things.
func (m Affine) Zoom() float64 { return math.Sqrt(math.Abs(m.A*m.D - m.B*m.C)) }

// Mul returns the transform that does n and then m.
func (m Affine) Mul(n Affine) Affine {
	return Affine{
		m.A*n.A + m.B*n.C, m.A*n.B + m.B*n.D, m.C*n.A + m.D*n.C, m.C*n.B + m.D*n.D,
		m.A*n.X + m.B*n.Y + m.X, m.C*n.X + m.D*n.Y + m.Y,
	}
}

// Then returns the transform that does m and then n.
func (m Affine) Then(n Affine) Affine { return n.Mul(m) }

// Move shifts, and then does m.
func (m Affine) Move(x, y float64) Affine { return m.Mul(Affine{A: 1, D: 1, X: x, Y: y}) }

// Scale stretches, and then does m.
func (m Affine) Scale(x, y float64) Affine { return m.Mul(Affine{A: x, D: y}) }

// Rotate turns from +x toward +y, in radians, and then does m.
func (m Affine) Rotate(angle float64) Affine {
	sin, cos := math.Sincos(angle)
	return m.Mul(Affine{A: cos, B: -sin, C: sin, D: cos})
}
