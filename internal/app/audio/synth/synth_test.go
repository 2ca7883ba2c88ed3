package synth

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"
)

func checkClip(t *testing.T, what string, n int, clip Clip) {
	t.Helper()
	sum := 0.0
	for _, x := range clip {
		sum += float64(x)
	}
	peak := max(int(slices.Max(clip)), -int(slices.Min(clip)))
	if clip[0] != 0 || clip[len(clip)-1] != 0 || peak < 1000 || peak > 31000 || math.Abs(sum/float64(len(clip))) > 100 {
		t.Errorf("%s %d runs from %d to %d, peaks at %d and is off centre by %.0f", what, n, clip[0], clip[len(clip)-1], peak, sum/float64(len(clip)))
	}
}

func TestEffectsAreCleanAndDistinct(t *testing.T) {
	var clips []Clip
	for e := range EffectCount {
		clip := e.Render()
		checkClip(t, "effect", int(e), clip)
		if i := slices.IndexFunc(clips, func(c Clip) bool { return slices.Equal(c, clip) }); i >= 0 {
			t.Errorf("effects %d and %d are the same", i, e)
		}
		clips = append(clips, clip)
	}
}

func TestAHitPeaksAtOnce(t *testing.T) {
	for e := HitLight; e <= BlockHeavy; e++ {
		clip := e.Render()
		if early := slices.Max(clip[:Rate/200]); early < slices.Max(clip)/4*3 {
			t.Errorf("effect %d reaches %d of %d in 5 ms", e, early, slices.Max(clip))
		}
	}
}

func TestInstrumentsAreInTune(t *testing.T) {
	strength := func(clip Clip, key int) float64 {
		var sum complex128
		for i, x := range clip {
			sum += cmplx.Rect(float64(x), 2*math.Pi*hertz(key)*float64(i)/Rate)
		}
		return cmplx.Abs(sum)
	}
	for in := sawBass; in <= marimba; in++ {
		clip := in.patch(57, 0.4).render()
		if own := strength(clip, 57); own < 3*strength(clip, 56) || own < 3*strength(clip, 58) {
			t.Errorf("instrument %d does not play the A that it was given", in)
		}
	}
	if hertz(57) != 220 {
		t.Errorf("the A is %v Hz", hertz(57))
	}
}

func TestNotation(t *testing.T) {
	if got := parseChord("Bbmaj7"); !slices.Equal(got, []int{10, 14, 17, 21}) {
		t.Errorf("Bbmaj7 is %v", got)
	}
	a := arranger{step: 1000, clips: map[voicing]Clip{}, rest: func() bool { return true }}
	a.melody(section{lead: flute, melody: "A4:4 r C#5:8"}, 1)
	if len(a.notes) != 2 || a.notes[1].At != 8000 || a.clips[voicing{flute, 69, 4}] == nil || a.clips[voicing{flute, 73, 8}] == nil {
		t.Errorf("%d notes", len(a.notes))
	}
}

func TestTracksAreWholePieces(t *testing.T) {
	for number := range TrackCount {
		track := Compose(number, func() bool { return true })
		if track.Length < 50*Rate || track.Notes[len(track.Notes)-1].At >= track.Length {
			t.Errorf("track %d is %d samples long", number, track.Length)
		}
		seen, bytes := map[*int16]bool{}, 0
		for _, note := range track.Notes {
			if !seen[&note.Clip[0]] {
				seen[&note.Clip[0]], bytes = true, bytes+2*len(note.Clip)
				checkClip(t, "a note of track", number, note.Clip)
			}
		}
		t.Logf("track %d: %d s, %d notes from %d clips, %d KiB", number, track.Length/Rate, len(track.Notes), len(seen), bytes>>10)
		if bytes > 10<<20 {
			t.Errorf("track %d takes %d MiB", number, bytes>>20)
		}
	}
	if Compose(MenuTrack, func() bool { return false }) != nil {
		t.Error("it did not give up")
	}
}
