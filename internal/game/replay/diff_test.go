package replay

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
)

func hasField(fields []sim.Difference, name string) bool {
	return slices.ContainsFunc(fields, func(f sim.Difference) bool { return f.Field == name })
}

func TestDiffInEveryMix(t *testing.T) {
	const meter = "fighter[1].meter"
	faster, repainted, longer := smallRules(t), smallRules(t), smallRules(t)
	faster.Characters[0].Health++
	faster.Characters[0].Name = "Faster"
	repainted.Characters[0].Look, repainted.Characters[0].Name = "other", "Other"
	longer.Tuning.Outro++
	toggle := func(frame int, inputs []sim.Input) {
		if frame == 400 {
			inputs[1] ^= sim.Heavy
		}
	}
	base := script{frames: 700}.play(t).forms(t)
	for name, c := range map[string]struct {
		other         script
		cause         recording.Cause
		frame         int
		field, header string
		// The frame that fields are named for, from a replay and from a log.
		fromReplay, fromLog int
	}{
		"the same":        {other: script{}},
		"shorter":         {other: script{frames: 90, cut: true}},
		"a late start":    {other: script{start: 350}},
		"other art":       {other: script{rules: repainted}},
		"an input":        {script{press: toggle}, recording.CauseInput, 400, "fighter[1].control.held", "", 400, 400},
		"a kept state":    {script{plant: nudge(10), keep: []int{10}}, recording.CauseState, 10, meter, "", 10, 10},
		"a later state":   {script{plant: nudge(10), keep: []int{12}}, recording.CauseState, 10, meter, "", 12, 12},
		"only a keyframe": {script{plant: nudge(298)}, recording.CauseState, 298, meter, "", 300, 0},
		"the last frame":  {script{plant: nudge(700)}, recording.CauseState, 700, "", "", 0, 0},
		"a wrong start":   {script{plant: nudge(348), start: 350}, recording.CauseState, 350, meter, "", 350, 350},
		"another seed":    {script{seed: 5}, recording.CauseState, 1, "random", "setup.seed", 1, 1},
		"a rule":          {script{rules: faster}, recording.CauseRules, 1, "fighter[0].health", "rules.characters[0].health", 1, 1},
		"an unused rule":  {script{rules: longer}, recording.CauseRules, 0, "", "rules.tuning.outro", 0, 0},
		"an illegal state": {script{frames: 10, keep: []int{10}, plant: func(s *sim.State) {
			s.Fighters[1].Character = uint8(s.Frame / 10 * 200)
		}}, recording.CauseState, 10, "fighter[1].character", "", 10, 10},
	} {
		if c.other.frames == 0 {
			c.other.frames = 700
		}
		for form, b := range c.other.play(t).forms(t) {
			fieldsFrame := map[string]int{"replay": c.fromReplay, "log": c.fromLog}[form]
			for _, pair := range [][2]*Replay{{base["replay"], b}, {b, base["log"]}} {
				d, err := diff(pair[0], pair[1])
				check(t, err)
				if (d == nil) != (c.cause == "") {
					t.Fatalf("%s as a %s: %+v", name, form, d)
				}
				if d != nil && (d.Cause != c.cause || d.Frame != c.frame || d.FieldsFrame != fieldsFrame ||
					hasField(d.Fields, c.field) != (fieldsFrame != 0) || hasField(d.Header, c.header) != (c.header != "") || len(d.Header) > 1) {
					t.Errorf("%s as a %s: %s at %d, %v at %d, header %v", name, form, d.Cause, d.Frame, d.Fields, d.FieldsFrame, d.Header)
				}
			}
		}
	}
}

func TestDiffKeepsTheSidesApart(t *testing.T) {
	press := func(in sim.Input) *take {
		return script{frames: 200, press: func(frame int, inputs []sim.Input) {
			if frame == 100 {
				inputs[0] = in
			}
		}}.play(t)
	}
	a, b := press(sim.Light), press(sim.Heavy)
	d, err := diff(read(t, a.file), read(t, b.file))
	check(t, err)
	same := func(shown []recording.Input, pressed []sim.Input) bool {
		return slices.EqualFunc(shown, pressed, func(s recording.Input, in sim.Input) bool { return s.Word == in.String() })
	}
	if !slices.EqualFunc(d.InputsA, a.inputs[41:101], same) || !slices.EqualFunc(d.InputsB, b.inputs[41:101], same) ||
		d.ChecksumA != a.checksums[100] || d.ChecksumB != b.checksums[100] {
		t.Errorf("%+v", d)
	}
}

func TestDiffOfUnlikeRecordings(t *testing.T) {
	duel := read(t, script{frames: 10}.play(t).file)
	if _, err := diff(duel, read(t, script{start: 20, frames: 30}.play(t).file)); err == nil || !strings.Contains(err.Error(), "no frame in common") {
		t.Errorf("got %v", err)
	}
	d, err := diff(duel, read(t, script{frames: 10, players: 4}.play(t).file))
	if err != nil || d.Cause != recording.CauseState || !hasField(d.Header, "setup.players") {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestVerifyFindsTheFirstWrongFrame(t *testing.T) {
	for _, frame := range []int{1, 299, 300, 400} {
		tk := script{frames: 400, plant: nudge(uint32(frame)), keep: []int{frame}}.play(t)
		for form, r := range tk.forms(t) {
			d := r.Verify()
			if d == nil || d.Frame != frame || d.ChecksumA != tk.checksums[frame] || d.ChecksumB == d.ChecksumA ||
				d.FieldsFrame != frame || len(d.Fields) != 1 || d.Fields[0].Field != "fighter[1].meter" {
				t.Errorf("frame %d of a %s: %+v", frame, form, d)
			}
		}
	}
}

func TestVerifyChecksStoredStates(t *testing.T) {
	tk := script{frames: 1}.play(t)
	var file bytes.Buffer
	w, err := NewWriter(&file, tk.header)
	check(t, err)
	check(t, w.Append(tk.inputs[1], tk.checksums[1], nil))
	c := read(t, tk.file).Cursor()
	c.Step()
	nudge(1)(c.State())
	check(t, w.Keep(1, c.State()))
	if d := read(t, file.Bytes()).Verify(); d == nil || d.Frame != 1 || !hasField(d.Fields, "fighter[1].meter") {
		t.Errorf("got %+v", d)
	}
}

func diff(a, b *Replay) (*recording.Difference, error) {
	return recording.Diff(a.Recording, b.Recording)
}

func TestALogWhoseSetUpWasEditedDiffers(t *testing.T) {
	log := string(logOf(t, script{rules: content.Builtin(), frames: 30}.play(t).file))
	for field, edit := range map[string][2]string{
		"setup.players[0].character": {`[{"character":0}`, `[{"character":2}`},
		"setup.players[0].team":      {`[{"character":0}`, `[{"character":0,"team":1}`}, // which no state of a duel shows
		"setup.seed":                 {`"seed":0`, `"seed":1`},
		"":                           {`"seed":0,`, ` "SEED" : 0, "mood":1,`},
	} {
		d, err := diff(read(t, []byte(log)), read(t, []byte(strings.Replace(log, edit[0], edit[1], 1))))
		if err != nil || (d == nil) != (field == "") || d != nil && (!hasField(d.Header, field) || d.Frame != 0) {
			t.Errorf("%s: got %+v, %v", field, d, err)
		}
	}
}
