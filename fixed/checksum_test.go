package fixed_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/backstep-game/backstep/fixed"
)

// gappy has padding after Kind, and at its end.
type gappy struct {
	Kind uint8
	Pos  fixed.Vec
	Born int64
	Aim  fixed.Angle
}

// Each of these takes 128 kB on a 64-bit processor.
type (
	packedState struct{ Bodies [8192]fixed.Box }
	gappyState  struct{ Bodies [4096]gappy }
)

// scribble fills all of a value's memory, padding included.
func scribble[S any](state *S, seed byte) *S {
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(unsafe.Slice((*byte)(unsafe.Pointer(state)), unsafe.Sizeof(*state)))
	return state
}

func hashesItsEncoding[S any](t *testing.T) {
	for seed := range byte(3) {
		state := scribble(new(S), seed)
		encoding, err := binary.Append(nil, binary.LittleEndian, state)
		if got, want := fixed.Checksum(state), xxh3.Hash(encoding); err != nil || got != want {
			t.Errorf("%T: got %x, want %x (%v)", state, got, want, err)
		}
	}
}

func TestChecksumIsTheHashOfTheLittleEndianEncoding(t *testing.T) {
	hashesItsEncoding[struct{}](t)
	hashesItsEncoding[uint16](t)
	hashesItsEncoding[gappy](t)
	hashesItsEncoding[packedState](t)
	hashesItsEncoding[gappyState](t)
	hashesItsEncoding[struct {
		A     int8
		Grid  [3][700]uint16
		None  [0]uint64
		B     uint64
		Teams [5]struct {
			Name   [3]byte
			People [40]gappy
		}
		Last struct{}
	}](t)
}

type node struct {
	value int16
	next  *node
	forks [][1]node
}

type varied struct {
	count  int
	size   uint
	on     bool
	_      int32
	cache  map[int]int `checksum:"-"`
	speed  float32
	lost   float64
	name   string
	scores []int16
	list   *node
}

func newVaried() *varied {
	return &varied{
		count: -2, size: 3, on: true, cache: map[int]int{1: 1}, speed: 1, lost: math.NaN(), name: "ab",
		scores: []int16{1, 2, 99}[:2], list: &node{value: 7, next: &node{value: 8}, forks: [][1]node{{{value: 9}}}},
	}
}

func TestChecksumOfEveryOtherKind(t *testing.T) {
	const seven = "\x00\x00\x00\x00\x00\x00\x00"
	const encoding = "\xfe\xff\xff\xff\xff\xff\xff\xff" + "\x03" + seven + "\x01" + // count, size, on
		"\x00\x00\x80\x3f" + "\xff\xff\xff\xff\xff\xff\xff\xff" + // speed, lost
		"\x02" + seven + "ab" + "\x02" + seven + "\x01\x00\x02\x00" + // name, scores
		"\x01\x07\x00" + "\x01\x08\x00\x00\x00" + seven + "\x01" + seven + "\x09\x00\x00\x00" + seven // list, its next, its forks
	const want = 0xd7ad66a1c1bfbef4
	if got := fixed.Checksum(newVaried()); got != xxh3.HashString(encoding) || got != want {
		t.Errorf("got %#x, want %#x, which the encoding makes %#x", got, uint64(want), xxh3.HashString(encoding))
	}
}

func TestChecksumAllocatesNothing(t *testing.T) {
	large, small := new(gappyState), newVaried()
	if n := testing.AllocsPerRun(10, func() { fixed.Checksum(large); fixed.Checksum(small) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestMistakesPanicWithTheirCause(t *testing.T) {
	type player struct{ Items map[string]int }
	type world struct{ Players [2]player }
	type zoo struct{ Animals []fmt.Stringer }
	ring := new(node)
	ring.next = ring
	for want, mistake := range map[string]func(){
		"world.Players[i].Items, which is of kind map": func() { fixed.Checksum(new(world)) },
		"zoo.Animals[i], which is of kind interface":   func() { fixed.Checksum(new(zoo)) },
		"node.next leads round in a circle":            func() { fixed.Checksum(ring) },
		"nil state":                                    func() { fixed.Checksum[node](nil) },
		"square root of -1":                            func() { (-fixed.One).Sqrt() },
		"IntN needs a number from 1":                   func() { new(fixed.Rand).IntN(0) },
		"nothing is between 1 and 0":                   func() { new(fixed.Rand).Between(fixed.One, 0) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("panicked with %q, want %q", got, want)
				}
			}()
			mistake()
		}()
	}
}

func benchmarkChecksum[S any](b *testing.B) {
	state := scribble(new(S), 1)
	b.SetBytes(int64(unsafe.Sizeof(*state)))
	for b.Loop() {
		fixed.Checksum(state)
	}
}

func BenchmarkChecksum(b *testing.B) {
	b.Run("packed", benchmarkChecksum[packedState])
	b.Run("padded", benchmarkChecksum[gappyState])
}
