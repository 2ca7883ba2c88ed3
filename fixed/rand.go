package fixed

import "math"

// Rand is a random generator small enough to keep in a game's state, where a
// rollback restores it with the rest. Rand(seed) makes one, and any seed will do.
// It repeats after 2³² draws, and is easy to predict: keep no secrets with it.
type Rand uint32

// Uint32 returns 32 random bits.
func (r *Rand) Uint32() uint32 {
	*r += 0x9e3779b9
	return Noise(uint32(*r))
}

// IntN returns a number from 0 to n-1. It panics unless n is from 1 to 2³¹-1,
// which is as far as an int goes on every processor.
func (r *Rand) IntN(n int) int {
	if n < 1 || n > math.MaxInt32 {
		panic("fixed: IntN needs a number from 1 to 2147483647")
	}
	return int(r.below(uint32(n)))
}

// Between returns a number that is at least low and less than high, or low if
// they are equal. It panics if high is less than low.
func (r *Rand) Between(low, high Num) Num {
	if high < low {
		panic("fixed: nothing is between " + low.String() + " and " + high.String())
	}
	return low + Num(r.below(uint32(high-low)))
}

func (r *Rand) below(n uint32) uint32 { return uint32(uint64(r.Uint32()) * uint64(n) >> 32) }

// Noise returns bits that look random, and are always the same for one x. It
// serves where the order of the draws must not matter: Noise(bullet.Serial).
func Noise(x uint32) uint32 {
	x = (x ^ x>>16) * 0x21f0aaad
	x = (x ^ x>>15) * 0x735a2d97
	return x ^ x>>15
}
