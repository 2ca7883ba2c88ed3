package fixed

// Angle is a direction or a turn, from X toward Y, in steps of 1/65536 of a full
// turn. It wraps around as angles do, so add and subtract with Go's operators:
// b - a is the shorter way from a to b.
type Angle int16

const (
	quarterTurn = 1 << 14
	halfTurn    = 1 << 15
	fullTurn    = 1 << 16
)

// The series below are summed in steps of 1/unit, which is fine enough that only
// their last rounding counts.
const (
	unit   = 1 << 30
	halfPi = 1686629713 // π/2 × unit
)

// Degrees returns the Angle that is nearest to n degrees.
func Degrees(n int32) Angle {
	if n %= 360; n < 0 {
		return -Degrees(-n)
	}
	return Angle(nearest(int64(n)*fullTurn, 360))
}

// Sin returns the sine of a.
func (a Angle) Sin() Num {
	if a < 0 {
		return -sine(-int64(a))
	}
	return sine(int64(a))
}

// Cos returns the cosine of a.
func (a Angle) Cos() Num { return (a + quarterTurn).Sin() }

// sine takes an angle from 0 to halfTurn.
func sine(angle int64) Num {
	x := min(angle, halfTurn-angle) * halfPi / quarterTurn // radians
	// x·(1 - x²/(2·3)·(1 - x²/(4·5)·(1 - …))), from the inside out.
	square, sum := x*x/unit, int64(unit)
	for _, factor := range [...]int64{unit / (12 * 13), unit / (10 * 11), unit / (8 * 9), unit / (6 * 7), unit / (4 * 5), unit / (2 * 3)} {
		sum = unit - square*sum/unit*factor/unit
	}
	return Num(nearest(x*sum, unit*unit/int64(One)))
}

// Atan2 returns the direction of the vector (x, y), or 0 if both are 0.
func Atan2(y, x Num) Angle {
	rise, run := max(int64(y), -int64(y)), max(int64(x), -int64(x))
	var angle int64
	switch {
	case rise > run:
		angle = quarterTurn - arctangent(run, rise)
	case rise > 0:
		angle = arctangent(rise, run)
	}
	if x < 0 {
		angle = halfTurn - angle
	}
	if y < 0 {
		angle = -angle
	}
	return Angle(angle)
}

// arctangent takes a slope from 0 to 1.
func arctangent(rise, run int64) int64 {
	// The series is slow near 1, so a steep slope is measured from the diagonal.
	if 12*rise > 5*run {
		return quarterTurn/2 - arctangent(run-rise, run+rise)
	}
	// x·(1 - x²·(1/3 - x²·(1/5 - …))), from the inside out.
	x := rise * unit / run
	square, sum := x*x/unit, int64(0)
	for _, term := range [...]int64{unit / 15, unit / 13, unit / 11, unit / 9, unit / 7, unit / 5, unit / 3, unit} {
		sum = term - square*sum/unit
	}
	return nearest(x*sum/unit*quarterTurn, halfPi)
}

// nearest divides n, which is not negative, and rounds.
func nearest(n, by int64) int64 { return (n + by/2) / by }
