package fixed_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/backstep-game/backstep/fixed"
)

// anyNum is as likely to be tiny as huge.
func anyNum(random *rand.Rand) fixed.Num { return fixed.Num(random.Uint32()) >> random.IntN(32) }

func radians(a fixed.Angle) float64 { return float64(a) * math.Pi / 32768 }

// worst keeps the largest error, in steps of the result's type.
type worst float64

func (w *worst) note(got, exact float64) { *w = max(*w, worst(math.Abs(got-exact))) }

func (w worst) atMost(t *testing.T, what string, limit float64) {
	t.Helper()
	if t.Logf("%s is off by up to %.5f of a step", what, w); float64(w) > limit {
		t.Errorf("%s may be off by %v at most", what, limit)
	}
}

func TestProductsQuotientsAndRootsAreExactButForRounding(t *testing.T) {
	random, one := rand.New(rand.NewPCG(3, 3)), big.NewInt(int64(fixed.One))
	check := func(what string, a, b, got fixed.Num, exact *big.Int) {
		if exact.BitLen() < 32 && exact.Int64() != int64(got) {
			t.Fatalf("%s of %v and %v is %d steps, want %v", what, a, b, got, exact)
		}
	}
	for range 20000 {
		a, b := anyNum(random), anyNum(random)
		bigA, bigB, exact := big.NewInt(int64(a)), big.NewInt(int64(b)), new(big.Int)
		check("Mul", a, b, a.Mul(b), exact.Quo(exact.Mul(bigA, bigB), one))
		if b != 0 {
			check("Div", a, b, a.Div(b), exact.Quo(exact.Mul(bigA, one), bigB))
		}
		if a >= 0 {
			check("Sqrt", a, 0, a.Sqrt(), exact.Sqrt(exact.Mul(bigA, one)))
		}
	}
}

func TestSineAndCosineOfEveryAngle(t *testing.T) {
	var off worst
	for i := range 1 << 16 {
		a := fixed.Angle(i)
		off.note(float64(a.Sin()), 65536*math.Sin(radians(a)))
		off.note(float64(a.Cos()), 65536*math.Cos(radians(a)))
		if (-a).Sin() != -a.Sin() || (-a).Cos() != a.Cos() || (fixed.Degrees(180)-a).Cos() != -a.Cos() {
			t.Fatalf("angle %d differs from its mirror image", a)
		}
		if back := fixed.Atan2(a.Sin(), a.Cos()); back != a {
			t.Fatalf("angle %d comes back from Atan2 as %d", a, back)
		}
	}
	off.atMost(t, "a sine or cosine", 0.501)
}

func TestAtan2(t *testing.T) {
	var off worst
	check := func(y, x fixed.Num) {
		got := fixed.Atan2(y, x)
		off.note(math.Remainder(float64(got)-math.Atan2(y.Float(), x.Float())*32768/math.Pi, 65536), 0)
		if x > 0 && y > 0 && (fixed.Atan2(-y, x) != -got || fixed.Atan2(y, -x) != fixed.Degrees(180)-got || fixed.Atan2(x, y) != fixed.Degrees(90)-got) {
			t.Fatalf("the direction of (%v, %v) differs from its mirror image's", x, y)
		}
	}
	edges := []fixed.Num{math.MinInt32, -fixed.One, -1, 0, 1, 5, 12, fixed.One, math.MaxInt32}
	for _, y := range edges {
		for _, x := range edges {
			check(y, x)
		}
	}
	random := rand.New(rand.NewPCG(4, 4))
	for range 100000 {
		check(anyNum(random), anyNum(random))
		check(fixed.Num(random.Uint32()), fixed.Num(random.Uint32()))
	}
	off.atMost(t, "Atan2", 0.501)
}

func TestDegrees(t *testing.T) {
	var off worst
	for _, from := range []int32{-720, math.MinInt32, math.MaxInt32 - 1440} {
		for n := from; n < from+1440; n++ {
			off.note(math.Remainder(float64(fixed.Degrees(n))-float64(n%360)*65536/360, 65536), 0)
		}
	}
	off.atMost(t, "Degrees", 0.5)
}

func TestRotateAndWithLen(t *testing.T) {
	var turned, stretched worst
	random := rand.New(rand.NewPCG(5, 5))
	for range 20000 {
		v, by, length := fixed.Vec{X: anyNum(random) / 2, Y: anyNum(random) / 2}, fixed.Angle(random.Uint32()), anyNum(random)/2
		x, y := float64(v.X), float64(v.Y)
		sin, cos := math.Sincos(radians(by))
		allowed := 1 + math.Hypot(x, y)/65536
		turned.note(float64(v.Rotate(by).X)/allowed, (x*cos-y*sin)/allowed)
		turned.note(float64(v.Rotate(by).Y)/allowed, (x*sin+y*cos)/allowed)
		if v != (fixed.Vec{}) {
			allowed = 1 + math.Abs(float64(length))/float64(v.Len())
			stretched.note(float64(v.WithLen(length).X)/allowed, x*float64(length)/math.Hypot(x, y)/allowed)
		}
	}
	turned.atMost(t, "Rotate, for 1 + the length,", 1)
	stretched.atMost(t, "WithLen, for 1 + the times it grows,", 1)
	if got := (fixed.Vec{}).WithLen(fixed.One); got != (fixed.Vec{}) {
		t.Errorf("the zero vector became %v", got)
	}
}

func TestRandIsEvenAndStaysInRange(t *testing.T) {
	const sides, rolls = 10, 100000
	for _, r := range []fixed.Rand{0, 1, math.MaxUint32} {
		var pairs [sides][sides]float64
		for range rolls {
			pairs[r.IntN(sides)][r.Between(-5, 5)+5]++
		}
		const expected = rolls / sides / sides
		chiSquared := 0.0
		for _, row := range pairs {
			for _, count := range row {
				chiSquared += (count - expected) * (count - expected) / expected
			}
		}
		// With 99 degrees of freedom, chance leaves this range once in 500 tries.
		if chiSquared < 61 || chiSquared > 148 {
			t.Errorf("χ² of successive pairs is %.1f", chiSquared)
		}
		if first := r.Between(math.MinInt32, math.MaxInt32); r.Between(7, 7) != 7 || first == r.Between(math.MinInt32, math.MaxInt32) {
			t.Error("Between fails on the narrowest or the widest range")
		}
	}
}

// These sums hold every function to its bits, in every release and, through make
// cross, on every processor. Never change one.
func TestTheBitsNeverChange(t *testing.T) {
	type sample struct {
		a, b  fixed.Num
		v     fixed.Vec
		angle fixed.Angle
		r     fixed.Rand
	}
	for name, c := range map[string]struct {
		of   func(sample) fixed.Num
		want uint64
	}{
		"Mul":     {func(s sample) fixed.Num { return s.a.Mul(s.b) }, 0x7716a2f6920842bf},
		"Div":     {func(s sample) fixed.Num { return s.a.Div(s.b | 1) }, 0xd72c8ee69b670921},
		"Sqrt":    {func(s sample) fixed.Num { return (s.a & math.MaxInt32).Sqrt() }, 0x3a1708995c87fc52},
		"Sin":     {func(s sample) fixed.Num { return s.angle.Sin() }, 0x58df2334f4a2fa60},
		"Cos":     {func(s sample) fixed.Num { return s.angle.Cos() }, 0x33f2a197e5a19580},
		"Atan2":   {func(s sample) fixed.Num { return fixed.Num(fixed.Atan2(s.a, s.b)) }, 0x28037cd8ab140229},
		"Degrees": {func(s sample) fixed.Num { return fixed.Num(fixed.Degrees(int32(s.a))) }, 0x0851dc665ac3a81f},
		"Len":     {func(s sample) fixed.Num { return s.v.Len() }, 0x13b93bc2a51af604},
		"WithLen": {func(s sample) fixed.Num { return s.v.WithLen(s.a).X }, 0x374926d47dfb5e39},
		"Rotate":  {func(s sample) fixed.Num { return s.v.Rotate(s.angle).X ^ s.v.Rotate(s.angle).Y<<1 }, 0x9d2d2b4eec935373},
		"Uint32":  {func(s sample) fixed.Num { return fixed.Num(s.r.Uint32() ^ s.r.Uint32()<<1) }, 0x4604f3ac22dbbb40},
		"IntN":    {func(s sample) fixed.Num { return fixed.Num(s.r.IntN(int(s.a&math.MaxInt32 | 1))) }, 0x6b77224921769eb5},
		"Between": {func(s sample) fixed.Num { return s.r.Between(min(s.a, s.b), max(s.a, s.b)) }, 0x0edb01b0f3b51a5d},
	} {
		random, sum := rand.New(rand.NewPCG(6, 6)), uint64(0)
		for i := range 1 << 16 {
			s := sample{anyNum(random), anyNum(random), fixed.Vec{X: anyNum(random), Y: anyNum(random)}, fixed.Angle(i), fixed.Rand(random.Uint32())}
			sum = (sum ^ uint64(uint32(c.of(s)))) * 0x100000001b3
		}
		if sum != c.want {
			t.Errorf("%s sums to %#016x, want %#016x", name, sum, c.want)
		}
	}
}

func BenchmarkFunctions(b *testing.B) {
	for name, f := range map[string]func(fixed.Num) fixed.Num{
		"Sqrt":  func(n fixed.Num) fixed.Num { return (n & math.MaxInt32).Sqrt() },
		"Sin":   func(n fixed.Num) fixed.Num { return fixed.Angle(n).Sin() },
		"Atan2": func(n fixed.Num) fixed.Num { return fixed.Num(fixed.Atan2(n, n<<7)) },
	} {
		b.Run(name, func(b *testing.B) {
			for n := fixed.Num(0); b.Loop(); n += 0x3779b97 {
				f(n)
			}
		})
	}
}
