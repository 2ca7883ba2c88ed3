package synth

// The tracks.
const (
	MenuTrack = iota
	RooftopTrack
	HarbourTrack
	ShrineTrack

	// TrackCount is the number of tracks.
	TrackCount
)

func songs() [TrackCount]song { return [TrackCount]song{menu(), rooftop(), harbour(), shrine()} }

// menu is a slow funk in D minor.
func menu() song {
	groove := []drum{{kick, "x.....x...x.....x.....x..x..o..."}, {snare, "....x..o....x..."}, {hat, "x.xox.x.x.xox.xo"}}
	lift := []drum{{kick, "x..x..x...x..o.."}, {clap, "....x.......x..."}, {hat, "xo.oxo.oxo.oxo.o"}, {openHat, "..x...x...x...x."}}
	const (
		verse = "Dm7 Gm7 Bbmaj7 A7 Dm7 Gm7 A7 Dm7"
		bass  = "1--.8.1..15-.83."
		comp  = "x--...x-..x---.."
		tune  = "r:2 A4 C5 D5:3 F5 D5:4 | r:2 D5 F5 G5:3 F5 D5:2 C5 | D5:6 F5:2 A5:4 G5:2 F5 | E5:6 C#5:2 A4:4 r |" +
			"r:2 A4 C5 D5:3 F5 A5:4 | Bb5:3 A5 G5:2 F5:4 G5 | E5:3 G5 E5:2 C#5:4 E5 | D5:12 r:4"
	)
	return song{
		tempo: 104, swing: 0.2, bass: roundBass, chords: piano, arpeggio: pluck,
		fill: []drum{{kick, "x.....x...x....."}, {snare, "....x..o.o..xoxx"}, {hat, "x.x.x.x.x.x....."}},
		sections: []section{
			{chords: "Dm7 Gm7 Bbmaj7 A7", drums: groove, bass: bass, comp: comp},
			{chords: verse, drums: groove, bass: bass, comp: comp, lead: squareLead, melody: tune},
			{
				chords: "Bbmaj7 C Am7 Dm7 Gm7 C Fmaj7 A7", drums: lift, bass: "1--1..5-8--.5-3.", comp: "x-----x-----x---",
				arpeggio: "..2.4..3..2.4.3.", lead: squareLead,
				melody: "F5:4 A5 Bb5:2 A5 F5:4 | G5:6 E5:2 C5:4 D5:2 E5 | E5:4 G5 A5:2 G5 E5:4 | F5:6 E5:2 D5:8 |" +
					"D5:4 F5 Bb5 A5:2 G5 | G5:4 E5 C6 Bb5 | A5:12 G5:2 F5 | E5:4 G5 A5:6 r:2",
			},
			{chords: "Gm7 Dm7 Bbmaj7 A7", bass: "1-----------5---", comp: "x---------------", arpeggio: "0.2.3.5.4.3.2.3."},
			{chords: verse, drums: lift, bass: bass, comp: comp, arpeggio: "....2..3....4..3", lead: flute, melody: tune},
		},
	}
}

// rooftop is driving synthwave in A minor.
func rooftop() song {
	drive := []drum{{kick, "x...x...x...x..."}, {snare, "....x.......x..."}, {hat, "o.x.o.x.o.x.o.xo"}}
	chorus := []drum{{kick, "x...x...x...x..o"}, {snare, "....x.......x..."}, {hat, "xo.oxo.oxo.oxo.o"}, {openHat, "..x...x...x...x."}}
	const (
		gallop  = "1.118.111.118.15"
		octaves = "1-8-1-8-1-8-1-85"
		held    = "x---------------"
		climb   = "0123212301234321"
	)
	refrain := section{
		chords: "F G Am C F G E E7", drums: chorus, bass: octaves, comp: "x--x--x-x--x--x-", arpeggio: climb, lead: sawLead,
		melody: "A5:6 G5:2 A5:4 C6 | B5:6 A5:2 G5:4 D5 | E5:3 A5 B5:2 C6:4 B5:2 A5 | G5:8 E5:4 G5 |" +
			"A5:6 G5:2 A5:4 C6 | D6:6 C6:2 B5:4 G5 | B5:6 A5:2 G#5:4 A5 | B5:12 r:4",
	}
	return song{
		tempo: 138, bass: sawBass, chords: pad, arpeggio: pluck,
		fill: []drum{{kick, "x...x...x...x..."}, {snare, "....x...ooxo..xx"}, {tom, "......x....xxo.."}},
		sections: []section{
			{chords: "Am Am F G", drums: drive, bass: gallop, comp: held, arpeggio: climb},
			{
				chords: "Am Am F G Am Am Dm E", drums: drive, bass: gallop, comp: held, lead: sawLead,
				melody: "A4:3 C5 E5:4 D5:2 C5 D5 | E5:6 G5:2 E5:4 r | F5:3 E5 C5:4 A4:2 C5 D5 | D5:6 B4:2 G4:4 r |" +
					"A4:3 C5 E5:4 D5:2 C5 D5 | E5:6 G5:2 A5:4 G5:2 E5 | F5:3 E5 D5:4 F5:2 E5 D5 | E5:8 G#5:4 B5",
			},
			refrain,
			{
				chords: "Dm Am F C Dm Am F E", drums: []drum{{kick, "x.........x....."}, {clap, "........x......."}, {hat, "x.o.x.o.x.o.x.oo"}},
				bass: "1-------..1-5-8-", comp: held, arpeggio: "0.2.3.2.4.2.3.2.", lead: squareLead,
				melody: "D5:8 F5:4 E5 | C5:12 r:4 | C5:8 F5:4 A5 | G5:12 r:4 | A5:8 F5:4 D5 | E5:8 C5:4 E5 | F5 A5 C6 A5 | G#5:8 B5",
			},
			refrain,
		},
	}
}

// harbour is a work song in D major, with the organ on the off-beat.
func harbour() song {
	stomp := []drum{{kick, "x.....x.x......."}, {snare, "....x.......x..o"}, {hat, "o.x.o.xoo.x.o.xo"}}
	haul := []drum{{kick, "x...x...x...x..."}, {clap, "....x.......x..."}, {openHat, "..x...x...x...x."}, {woodblock, "x..x..x...x.x..."}}
	const (
		walk    = "1--.3-5-8--.5-3-"
		offbeat = "..x-..x-..x-..x-"
		rolling = "0.21.32.0.21.34."
	)
	refrain := section{
		chords: "G A D Bm G A D D", drums: haul, bass: "1-.15-.18-.15-3-", comp: offbeat, arpeggio: rolling, lead: sawLead,
		melody: "B5:4 B5:2 A5 G5:4 B5 | A5:6 G5:2 E5:4 C#5 | D5:2 F#5 A5:4 D6 C#6 | B5:8 F#5:4 A5 |" +
			"B5:4 B5:2 A5 G5:4 D5 | E5:2 F#5 G5:4 A5 E5 | F#5:6 E5:2 D5:8 | r:8 A4:2 B4 C#5:4",
	}
	return song{
		tempo: 128, swing: 0.25, bass: roundBass, chords: organ, arpeggio: marimba,
		fill: []drum{{kick, "x...x...x.....x."}, {snare, "....x..o..xox..."}, {tom, "........xo...xxo"}},
		sections: []section{
			{chords: "D D C G", drums: stomp, bass: walk, comp: offbeat, arpeggio: rolling},
			{
				chords: "D D C G D Bm Em A7", drums: stomp, bass: walk, comp: offbeat, lead: squareLead,
				melody: "D5:2 D5:1 E5 F#5:2 A5:4 F#5:2 E5 D5 | F#5:4 D5:2 A4:6 r:4 | C5:2 C5:1 D5 E5:2 G5:4 E5:2 D5 C5 | D5:4 B4:2 G4:6 r:4 |" +
					"D5:2 D5:1 E5 F#5:2 A5:4 F#5:2 G5 A5 | B5:4 A5:2 F#5:6 D5:4 | E5:2 F#5 G5:4 B4 E5 | C#5:4 E5 A5:6 r:2",
			},
			refrain,
			{
				chords: "Bm G D A Bm G Em A7", drums: []drum{{kick, "x.......x......."}, {tom, "......o.....x.o."}, {hat, "..x...x...x...x."}},
				bass: "1-----1-5-----5-", comp: "x-----x-........", arpeggio: "0123012301234321", lead: flute,
				melody: "F#5:8 D5:4 F#5 | G5:8 B5 | A5:6 G5:2 F#5:4 D5 | E5:12 r:4 | F#5:8 B5:4 C#6 | D6:8 B5 | G5:4 B5 G5 E5 | A5:12 r:4",
			},
			refrain,
		},
	}
}

// shrine is taiko, koto and flute, on the five notes E, F#, G, B and C.
func shrine() song {
	procession := []drum{{taiko, "x.....o.x..o..o.x.....o.x.o.x.oo"}, {woodblock, "....x.......x..o"}, {hat, "..o...o...o...o."}}
	chase := []drum{{kick, "x.....x...x....."}, {taiko, "x.......o.o...o."}, {snare, "....x..o.o..x..."}, {hat, "x.xox.x.x.xox.xo"}}
	const (
		held   = "x---------------"
		strums = "0.12.13.0.12.432"
	)
	refrain := section{
		chords: "C Am Em Em C Am Bsus B", drums: chase, bass: "1-.1-.1-1-.1-.85", comp: "x-----x-----x---", arpeggio: strums, lead: flute,
		melody: "E5:2 G5 C6:8 B5:2 G5 | C6:4 B5:2 C6 E6:8 | B5:6 G5:2 F#5 G5 B5:4 | G5:2 F#5 E5:8 r:4 |" +
			"E5:2 G5 C6:8 B5:2 C6 | E6:6 C6:2 B5:4 C6 | B5:6 F#5:2 E5:4 F#5 | B5:12 r:4",
	}
	return song{
		tempo: 150, bass: sawBass, chords: pad, arpeggio: koto,
		fill: []drum{{taiko, "x..x..x.x.xoxoxx"}, {woodblock, "..x..x..x.x.x..."}},
		sections: []section{
			{chords: "Em Em C Bsus", drums: procession, bass: "1-----1-1-------", comp: held, arpeggio: strums},
			{
				chords: "Em Em C Em Am Em C Bsus", drums: procession, bass: "1-----1-1--1--5-", comp: held, arpeggio: "0.....2.1.....3.", lead: flute,
				melody: "B4:4 E5:8 F#5:2 G5 | F#5:4 E5:2 F#5 B4:8 | C5:4 E5 G5:6 F#5:2 | E5:12 r:4 |" +
					"E5:4 C6:8 B5:2 C6 | B5:4 G5:2 F#5 G5:8 | E5:4 G5 E5 C5 | B4:12 r:4",
			},
			refrain,
			{
				chords: "Am Am Em Em C C Bsus B", drums: []drum{{taiko, "x..o..x...o.x..."}, {clap, "........x......."}, {openHat, "....o.......o..."}},
				bass: "1-------1-----8-", comp: held, lead: koto,
				melody: "E5:2 E5 C5 E5 B5 C6 B5 E5 | C6:1 B5 C6:2 E6 C6 B5 E5 C5 E5 | B4 E5 G5 E5 B5 G5 F#5 G5 | E5:1 E5 E5:2 B4 E5 F#5 G5 F#5 E5 |" +
					"C5 E5 G5 E5 C6 B5 G5 E5 | G5:1 G5 G5:2 C6 G5 E6 C6 B5 G5 | F#5 B5 F#5 E5 B4 E5 F#5 B5 | B5:1 B5 B5 B5 F#5 F#5 F#5 F#5 B4:2 F#5 B5 r",
			},
			refrain,
		},
	}
}
