// Package fixed has what a game's rules need in order to give the same bits on
// every processor: fixed-point numbers ([Num], [Vec], [Box], [Angle]), a random
// generator that lives in the state ([Rand]), and a [Checksum] of that state.
// No result will change in a later release, so recordings keep playing.
//
// Arithmetic rounds toward zero, and trigonometry to the nearest. So negating
// the operands negates the result, and neither left nor right is favoured. A
// result that does not fit wraps around, as Go's integers do.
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

// Div returns a divided by b. It panics if b is 0.
func (a Num) Div(b Num) Num { return a.Scale(int64(One), int64(b)) }

// Scale returns a times num divided by den, rounding once. One.Scale(3, 4) is
// three quarters. It panics if den is 0.
func (a Num) Scale(num, den int64) Num { return Num(int64(a) * num / den) }

// Sqrt returns the square root of a. It panics if a is negative.
func (a Num) Sqrt() Num {
	if a < 0 {
		panic("fixed: the square root of " + a.String())
	}
	return Num(sqrt(uint64(a) * uint64(One)))
}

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

// Float returns a exactly, for drawing. The rules must not call it.
func (a Num) Float() float64 { return float64(a) / float64(One) }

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
