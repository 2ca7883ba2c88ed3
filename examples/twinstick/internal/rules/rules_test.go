package rules_test

import (
	"encoding/binary"
	"testing"
	"unsafe"

	"github.com/backstep-game/backstep/examples/twinstick/internal/rules"
	"github.com/backstep-game/backstep/fixed"
)

// dive is a world, and what its seats hold. All but the first few are empty.
type dive struct {
	*rules.World
	inputs [rules.Seats]rules.Input
}

func newDive(players int, seed uint32) *dive {
	d := &dive{World: new(rules.World)}
	d.Begin(seed)
	for seat := players; seat < rules.Seats; seat++ {
		d.inputs[seat].Buttons = rules.Absent
	}
	d.hold(1)
	return d
}

func (d *dive) hold(frames int) {
	for range frames {
		d.Step(d.inputs[:])
	}
}

// playUntil has bots play the seats that are taken, for ten minutes at most.
func (d *dive) playUntil(wave uint8) {
	for d.Outcome == rules.Diving && d.Wave < wave && d.Frame < 600*rules.Second {
		for seat := range d.inputs {
			if d.Ships[seat].Aboard {
				d.inputs[seat] = rules.Bot(d.World, seat)
			}
		}
		d.hold(1)
	}
}

func TestTheWorldIsAbout128kBWithNoPadding(t *testing.T) {
	if size := int(unsafe.Sizeof(rules.World{})); size>>10 != 128 || size != binary.Size(new(rules.World)) {
		t.Errorf("it takes %d bytes, of which %d are fields", size, binary.Size(new(rules.World)))
	}
}

func TestBotsCanWinAndIdlersSink(t *testing.T) {
	for _, players := range []int{1, 4} {
		d := newDive(players, 1)
		d.playUntil(rules.Waves + 1)
		t.Logf("%d bots: outcome %d in wave %d after %d s, score %d", players, d.Outcome, d.Wave, d.Frame/rules.Second, d.Score)
		if d.Outcome != rules.Won || d.Validate() != nil {
			t.Errorf("%d bots ended wave %d with outcome %d: %v", players, d.Wave, d.Outcome, d.Validate())
		}
	}
	idlers := newDive(2, 1)
	if idlers.hold(120 * rules.Second); idlers.Outcome != rules.Sunk || idlers.Wave != 1 {
		t.Errorf("idlers ended wave %d with outcome %d", idlers.Wave, idlers.Outcome)
	}
}

func TestShipsComeAndGoWithTheirInputs(t *testing.T) {
	d := newDive(1, 1)
	for _, c := range []struct {
		seat    int
		buttons rules.Buttons
		aboard  int
	}{{7, 0, 2}, {0, rules.Absent, 1}, {7, rules.Absent, 0}, {0, 0, 1}} {
		d.inputs[c.seat].Buttons = c.buttons
		d.hold(1)
		if aboard, afloat := d.Crew(); aboard != c.aboard || afloat != aboard || d.Outcome != rules.Diving {
			t.Fatalf("after %+v, %d are aboard and %d afloat, with outcome %d", c, aboard, afloat, d.Outcome)
		}
	}
}

func TestAFriendRepairsAWreck(t *testing.T) {
	d := newDive(2, 1)
	wreck := &d.Ships[0]
	wreck.Hull = 0
	d.hold(rules.RepairFrames)
	d.Ships[1].Pos = wreck.Pos.Add(fixed.Vec{X: rules.RepairRange})
	if d.hold(rules.RepairFrames - 1); wreck.Afloat() {
		t.Fatal("it was repaired too soon")
	}
	if d.hold(1); !wreck.Afloat() {
		t.Error("it was not repaired")
	}
}

func TestSurfacingTakesASecond(t *testing.T) {
	d := newDive(2, 1)
	d.inputs[1].Buttons = rules.Surface
	if d.hold(rules.Second - 1); d.Outcome != rules.Diving {
		t.Fatal("the dive ended too soon")
	}
	if d.hold(1); d.Outcome != rules.Surfaced {
		t.Error("the dive goes on")
	}
}

func TestAFrameAllocatesNothing(t *testing.T) {
	d, saved := newDive(8, 1), new(rules.World)
	if n := testing.AllocsPerRun(2, func() {
		d.playUntil(d.Wave + 1)
		rules.Game{}.Copy(saved, d.World)
		rules.Game{}.Checksum(saved)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// FuzzDecode writes over a part of a real world. Whatever is accepted must step.
func FuzzDecode(f *testing.F) {
	var game rules.Game
	d := newDive(4, 1)
	d.playUntil(4)
	d.hold(6 * rules.Second)
	sound := game.Encode(nil, d.World)
	if read := new(rules.World); game.Decode(read, sound) != nil || *read != *d.World || game.Decode(read, sound[1:]) == nil {
		f.Fatal("a world must survive encoding, and one that is cut short must be refused")
	}
	var w rules.World
	for _, at := range []uintptr{unsafe.Offsetof(w.Wave), unsafe.Offsetof(w.Ships), unsafe.Offsetof(w.Creatures), unsafe.Offsetof(w.Creatures) + 4, unsafe.Offsetof(w.Torpedoes)} {
		f.Add(uint32(at), []byte("\x80\x80\x80\x80 a patch of some forty bytes of rubbish"))
	}
	f.Fuzz(func(t *testing.T, at uint32, patch []byte) {
		data, read := append([]byte(nil), sound...), &dive{World: new(rules.World)}
		copy(data[at%uint32(len(data)):], patch)
		if game.Decode(read.World, data) != nil {
			return
		}
		read.inputs[0] = rules.Bot(read.World, 0)
		if read.hold(5); read.Validate() != nil {
			t.Error(read.Validate())
		}
	})
}

// BenchmarkStep plays the last wave with eight bots.
func BenchmarkStep(b *testing.B) {
	d := newDive(8, 1)
	d.playUntil(rules.Waves)
	d.hold(8 * rules.Second)
	busy := *d.World
	for b.Loop() {
		*d.World = busy
		d.hold(1)
	}
	b.ReportMetric(float64(busy.Creatures.Count), "creatures")
}
