// Package fixed is the simulation's number type, Q16.16, with the vectors and
// boxes made of it. It gives the same bits on every processor, and every
// operation rounds toward zero, so that negating the operands negates the
// result and neither side of the stage is favoured.
package fixed

import (
	"math/bits"
	"strconv"
)

// Num is a number from -32768 to just under 32768, in steps of 1/65536. Add,
// subtract and compare with Go's operators.
type Num int32

// One is 1.
const One Num = 1 << 16

// Int returns n as a Num.
func Int(n int32) Num { return Num(n) * One }

// Int returns the whole part of a.
func (a Num) Int() int32 { return int32(a / One) }

// Mul returns a times b.
func (a Num) Mul(b Num) Num { return a.Scale(int64(b), int64(One)) }

// Scale returns a times num divided by den, rounding once.
func (a Num) Scale(num, den int64) Num { return Num(int64(a) * num / den) }

// Abs returns the size of a.
func (a Num) Abs() Num { return max(a, -a) }

// Sign returns -1, 0 or 1.
func (a Num) Sign() int8 {
	switch {
	case a < 0:
		return -1
	case a > 0:
		return 1
	}
	return 0
}

// Toward returns a moved by at most step in the direction of goal.
func (a Num) Toward(goal, step Num) Num {
	if a < goal {
		return min(a+step, goal)
	}
	return max(a-step, goal)
}

// String returns the shortest decimal that is nearer to a than to any other Num.
func (a Num) String() string {
	sign, size := "", int64(a)
	if size < 0 {
		sign, size = "-", -size
	}
	whole, part := sign+strconv.FormatInt(size/int64(One), 10), size%int64(One)
	if part == 0 {
		return whole
	}
	for power := int64(10); ; power *= 10 {
		digits := (part*power + int64(One)/2) / int64(One)
		if (digits*int64(One)+power/2)/power == part {
			return whole + "." + strconv.FormatInt(power+digits, 10)[1:]
		}
	}
}

// sqrt returns the largest whole number whose square is at most n.
func sqrt(n uint64) uint64 {
	if n == 0 {
		return 0
	}
	root := uint64(1) << ((bits.Len64(n) + 1) / 2)
	for {
		next := (root + n/root) / 2
		if next >= root {
			return root
		}
		root = next
	}
}
