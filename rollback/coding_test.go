package rollback

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
)

func coded[I comparable](t testing.TB, inputs ...I) []byte {
	t.Helper()
	l, err := layoutOf[I]()
	if err != nil {
		t.Fatal(err)
	}
	var ring [history]I
	copy(ring[1:], inputs)
	data := appendRuns(nil, &l, &ring, 1, len(inputs))
	var back [maxBlock]I
	r := reader{rest: data}
	if n := readRuns(&r, &l, &back); r.bad || len(r.rest) > 0 || n != len(inputs) || back != [maxBlock]I(ring[1:]) {
		t.Fatalf("%v came back as %v", inputs, back[:n])
	}
	if most := (MaxPacketBytes - 100) / l.room(1, 100) * len(inputs); len(data) > most {
		t.Fatalf("%d inputs took %d bytes, when there is room for %d", len(inputs), len(data), most)
	}
	return data
}

// These bytes are the same on every processor, whatever its byte order and padding.
func TestAnInputIsWrittenFieldByFieldLowByteFirst(t *testing.T) {
	type small struct {
		fire bool
		x    int16
		_    [3]uint64
		y    uint32
	}
	if got, want := coded(t, small{fire: true, x: -2, y: 0x01020304}), []byte{1 << 2, 1, 0xfe, 0xff, 4, 3, 2, 1}; !bytes.Equal(got, want) {
		t.Errorf("got % x, want % x", got, want)
	}
	type wide struct {
		tag    uint8
		sticks [2]struct{ x, y int16 }
		big    int64
	}
	first := wide{tag: 7, big: 0x0100}
	second := first
	second.sticks[1].y = 0x0500
	want := []byte{
		2<<2 | 0b11, 0b1, 0b100, 0, 7, 1, // two frames in which bytes 0 and 10 are not zero
		1<<2 | 1, 0, 0b1, 0, 5, // and one in which byte 8 changes
	}
	if got := coded(t, first, first, second); !bytes.Equal(got, want) {
		t.Errorf("got % x, want % x", got, want)
	}
}

func TestTheLargestInputsSurviveAPacket(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		inputs := make([][maxInputBytes / 8]uint64, 1+random.IntN(maxBlock))
		for i := 1; i < len(inputs); i++ {
			inputs[i] = inputs[i-1]
			for range random.IntN(3) * random.IntN(20) {
				inputs[i][random.IntN(8)] = random.Uint64()
			}
		}
		coded(t, inputs...)
	}
}

func TestABoolOfTwoIsRefused(t *testing.T) {
	l, _ := layoutOf[[2]bool]()
	r := reader{rest: []byte{1 << 1, 1, 2}}
	if readRuns(&r, &l, new([maxBlock][2]bool)); !r.bad {
		t.Error("it was read")
	}
}

type anyGame[I comparable] struct{}

func (anyGame[I]) Step(*int, []I, int, Pass)        {}
func (anyGame[I]) Copy(_, _ *int)                   {}
func (anyGame[I]) Checksum(*int) uint64             { return 0 }
func (anyGame[I]) Encode(dst []byte, _ *int) []byte { return dst }
func (anyGame[I]) Decode(*int, []byte) error        { return nil }

func refusals[I comparable]() []error {
	game, state := anyGame[I]{}, new(int)
	_, session := NewSession(game, state, SessionConfig[int, I]{Players: 2})
	_, spectator := NewSpectator(game, state, SpectatorConfig[int, I]{Players: 2})
	_, referee := NewReferee(game, state, RefereeConfig[int, I]{Players: 2})
	_, client := NewClient(game, state, ClientConfig[int, I]{Players: 2})
	_, syncTest := NewSyncTest(game, state, SyncTestConfig{Players: 2})
	return []error{session, spectator, referee, client, syncTest}
}

func TestEveryConstructorSaysWhyATypeCannotBeAnInput(t *testing.T) {
	type stick struct{ X, Y float32 }
	type controls struct{ Aim stick }
	for want, errs := range map[string][]error{
		"rollback.controls cannot be an input: field X is of type float32": refusals[controls](),
		"it is of type int, whose size differs":                            refusals[int](),
		"each element of field Keys is of type string":                     refusals[struct{ Keys [2]string }](),
		"it is of type *uint8":                                             refusals[*uint8](),
		"it is of type error":                                              refusals[error](),
		"it is over 64 bytes":                                              refusals[[maxInputBytes + 1]bool](),
	} {
		for i, err := range errs {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("constructor %d: got %v, want %q", i, err, want)
			}
		}
	}
	for i, err := range refusals[[maxInputBytes]bool]() {
		if err != nil || MaxInputBytes() != maxInputBytes {
			t.Errorf("constructor %d: %v", i, err)
		}
	}
}

// FuzzWideRuns checks that whatever the parser takes comes back unchanged.
func FuzzWideRuns(f *testing.F) {
	type wide struct {
		fire [3]bool
		axes [4]int16
	}
	f.Add(coded(f, wide{}, wide{fire: [3]bool{1: true}, axes: [4]int16{3: -1}}))
	l, _ := layoutOf[wide]()
	f.Fuzz(func(t *testing.T, data []byte) {
		var inputs [maxBlock]wide
		r := reader{rest: data}
		if n := readRuns(&r, &l, &inputs); !r.bad {
			coded(t, inputs[:n]...)
		}
	})
}
