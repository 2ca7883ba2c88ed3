package content

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

// swell makes a part of a ruleset as long in JSON as a file could make it, or
// longer. A list or a text that is new to the rules fails until it has a limit here.
func swell(t *testing.T, field string, v reflect.Value) {
	longest := map[string]int{
		"ID": maxName, "Pose": maxName, "Name": maxName * len(`\u003c`), "Look": 3 << 10, "Trials": maxTrials * maxTrialSteps * (maxName + 2),
		"Moves": maxMoves, "Shots": maxShots,
		// No two moves share an input, and only a bare motion makes several commands.
		"Commands": maxMoves*maxInputs + 2*len(motions)*len(motionButtons),
		"Hits":     maxTrack, "Hurtboxes": maxTrack, "Thrusts": maxTrack, "Cancels": maxTrack, "Immune": maxTrack, "Fires": maxTrack,
		"Spawns": sim.MaxPlayers, "Platforms": maxPlatforms, "Walls": maxPlatforms, "Pads": maxPlatforms,
	}[field]
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			swell(t, v.Type().Field(i).Name, v.Field(i))
		}
	case (kind == reflect.Slice || kind == reflect.String) && longest == 0:
		t.Fatalf("nothing limits %s", field)
	case kind == reflect.String:
		v.SetString(strings.Repeat("x", longest))
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), longest, longest))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			swell(t, field, v.Index(i))
		}
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.Type() == reflect.TypeFor[fixed.Num]():
		v.SetInt(int64(-fixed.Int(maxReach)))
	case v.CanInt():
		v.SetInt(-1 << (v.Type().Bits() - 1))
	default:
		v.SetUint(1<<v.Type().Bits() - 1)
	}
}

func TestNoFolderMakesRulesTooLargeToRecord(t *testing.T) {
	var fighter sim.Character
	var stage sim.Stage
	swell(t, "", reflect.ValueOf(&fighter).Elem())
	swell(t, "", reflect.ValueOf(&stage).Elem())
	rules := Builtin()
	rules.Characters = append(rules.Characters, slices.Repeat([]sim.Character{fighter}, maxFiles)...)
	rules.Stages = append(rules.Stages, slices.Repeat([]sim.Stage{stage}, maxFiles)...)
	text, err := json.Marshal(rules)
	if err == nil {
		err = replay.CheckRulesSize(text)
	}
	if err != nil {
		t.Errorf("the limits of a folder allow %d bytes of JSON: %v", len(text), err)
	}
}

// fullFighter writes a fighter with as much of everything as is allowed, and with
// random figures, so that it packs as badly as it can.
func fullFighter(id int) string {
	random := rand.New(rand.NewPCG(uint64(id), 0))
	figure := func(from, to int) string {
		return fmt.Sprintf("%d.%05d", from+random.IntN(to-from), random.IntN(1e5))
	}
	box := func() string {
		return fmt.Sprintf("box=[%s,%s,%s,%s]", figure(-1999, 0), figure(-1999, 0), figure(1, 1999), figure(1, 1999))
	}
	pair := func() string { return fmt.Sprintf("[%s,%s]", figure(-1999, 1999), figure(1, 1999)) }
	impact := func() string {
		return fmt.Sprintf("damage=%d,chip=%d,hitstun=%d,blockstun=%d,push=%s,launch=%s",
			100+random.IntN(900), random.IntN(100), 1+random.IntN(maxStun), 1+random.IntN(maxStun), figure(-499, 499), pair())
	}
	var inputs []string
	for _, stick := range strings.Fields("5 1 2 3 4 6 7 8 9 236 214 623 63214 236236") {
		for _, buttons := range strings.Fields("L H S LH LS LT HS HT ST LHS LHT LST HST LHST") {
			inputs = append(inputs, fmt.Sprintf("%q", stick+buttons))
		}
	}

	var file strings.Builder
	fmt.Fprintf(&file, "format=1\nfighter=\"full%d\"\n[shots]\n", id)
	for shot := range maxShots {
		fmt.Fprintf(&file, "s%d={%s,%s}\n", shot, box(), impact())
	}
	track := func(key string, item func(frames string) string) {
		fmt.Fprintf(&file, "%s=[", key)
		for i := range maxTrack {
			fmt.Fprintf(&file, "{%s},", item(fmt.Sprintf(`frames="%d-%d"`, 10+i, 20+random.IntN(40))))
		}
		file.WriteString("]\n")
	}
	each := len(inputs) / maxMoves
	for move := range maxMoves {
		fmt.Fprintf(&file, "[moves.m%d]\ninput=[%s]\nrecovery=40\n", move, strings.Join(inputs[move*each:][:each], ","))
		track("hits", func(frames string) string { return frames + "," + box() + "," + impact() })
		track("hurtboxes", func(frames string) string { return frames + "," + box() })
		track("thrust", func(frames string) string { return frames + ",speed=" + pair() })
		track("invincible", func(frames string) string { return frames + `,to="air"` })
		track("cancel", func(frames string) string { return fmt.Sprintf(`%s,into="m%d"`, frames, random.IntN(maxMoves)) })
		track("fire", func(string) string {
			return fmt.Sprintf(`shot="s%d",frame=%d,from=%s,speed=%s`, random.IntN(maxShots), 10+random.IntN(40), pair(), pair())
		})
	}
	return file.String()
}

// fullRules loads a folder of such fighters.
func fullRules(t testing.TB, files int) *sim.Rules {
	dir := t.TempDir()
	for id := range files {
		text := fullFighter(id)
		if len(text) < tomlfile.MaxSize*3/4 {
			t.Fatalf("a full fighter is only %d bytes, and a file may have %d", len(text), tomlfile.MaxSize)
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(id, ".toml")), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	rules, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestTheFullestFolderPlaysRecordsAndVerifies(t *testing.T) {
	rules := fullRules(t, maxFiles)
	last := uint8(len(rules.Characters) - 1)
	setup := sim.Duel(last, last-1)
	s, err := sim.NewState(rules, setup)
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	w, err := replay.NewWriter(&file, replay.Header{Rules: rules, Setup: setup})
	if err != nil {
		t.Fatal(err)
	}
	// How well rules pack cannot be worked out from the limits, so leave room.
	if file.Len() > recording.MaxPackedRules*2/3 {
		t.Errorf("the rules pack to %d bytes, too near the limit of %d", file.Len(), recording.MaxPackedRules)
	}
	bots, scratch := [2]*bot.Bot{bot.New(rules, 0, 1, bot.Hard), bot.New(rules, 1, 2, bot.Hard)}, new(sim.Scratch)
	for s.Frame < 600 {
		inputs := []sim.Input{bots[0].Input(s), bots[1].Input(s)}
		sim.Step(rules, s, inputs, scratch)
		if err := w.Append(inputs, s.Checksum(), s); err != nil {
			t.Fatal(err)
		}
	}
	read, err := replay.Read(&file)
	if err != nil {
		t.Fatal(err)
	}
	if d := read.Verify(); d != nil || read.Last() != 600 {
		t.Errorf("it reads back with %d frames, and differs by %+v", read.Last(), d)
	}
}

// BenchmarkStartingTheFullestRecording is the cost to a ruleset's first match, and to each later one.
func BenchmarkStartingTheFullestRecording(b *testing.B) {
	rules := fullRules(b, maxFiles)
	for name, next := range map[string]func() *sim.Rules{
		"first": func() *sim.Rules { return new(*rules) },
		"later": func() *sim.Rules { return rules },
	} {
		b.Run(name, func(b *testing.B) {
			var file bytes.Buffer
			if _, err := replay.NewWriter(&file, replay.Header{Rules: rules, Setup: sim.Duel(0, 0)}); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				_, _ = replay.NewWriter(io.Discard, replay.Header{Rules: next(), Setup: sim.Duel(0, 0)})
			}
			b.ReportMetric(float64(file.Len()), "header-bytes")
		})
	}
}
