package fixed_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/backstep-game/backstep/fixed"
)

func TestRoundingIsTowardZero(t *testing.T) {
	third := fixed.One.Scale(1, 3)
	if got := fmt.Sprint(third, third.Mul(fixed.Int(-3))); got != "0.33333 -0.99998" {
		t.Errorf("a third, and it times -3, are %s", got)
	}
}

func TestArithmeticFavoursNeitherSign(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 10000 {
		a, b := fixed.Num(random.Int32N(1<<23)), fixed.Num(1<<12+random.Int32N(1<<23))
		if (-a).Mul(b) != -a.Mul(b) || (-a).Scale(7, int64(b)) != -a.Scale(7, int64(b)) || (-a).Int() != -a.Int() || (-a).Toward(0, b) != -a.Toward(0, b) {
			t.Fatalf("%v and %v", a, b)
		}
		box := fixed.Box{Min: fixed.Vec{X: a}, Max: fixed.Vec{X: a + b}}
		if box.At(fixed.Vec{}, -1).Centre().X != -box.Centre().X {
			t.Fatalf("the centre of %v", box)
		}
	}
}

func TestLenIsTheRootRoundedDown(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 10000 {
		v := fixed.Vec{X: fixed.Num(random.Int32() >> (1 + random.IntN(31))), Y: -fixed.Num(random.Int32() >> (1 + random.IntN(31)))}
		if n := int64(v.Len()); n*n > v.LenSq() || (n+1)*(n+1) <= v.LenSq() {
			t.Fatalf("the length of %v is not %v", v, v.Len())
		}
	}
}

func TestStringTellsEveryNumApart(t *testing.T) {
	for _, base := range []fixed.Num{-fixed.One / 2, math.MinInt32, math.MaxInt32 - fixed.One} {
		for n := base; n < base+fixed.One; n++ {
			if read, err := strconv.ParseFloat(n.String(), 64); err != nil || math.Round(read*65536) != float64(n) {
				t.Fatalf("%d is written %s", n, n)
			}
		}
	}
}
