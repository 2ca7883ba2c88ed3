package look

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// Fighter is the [look] table of a fighter's file. Any mix of its words draws.
// Height is not here: a figure is as tall as its standing hurtbox.
type Fighter struct {
	Blurb     string    `toml:"blurb"    json:"blurb,omitzero"`    // one line for the select screen
	Greeting  string    `toml:"greeting" json:"greeting,omitzero"` // said on entering
	Boast     string    `toml:"boast" json:"boast,omitzero"`       // and on winning
	Spectacle Spectacle `toml:"spectacle" json:"spectacle,omitzero"`
	Build     Build     `toml:"build"    json:"build"`
	Stance    Stance    `toml:"stance"   json:"stance"`
	Head      Head      `toml:"head"     json:"head"`
	Hair      Hair      `toml:"hair"     json:"hair"`
	Top       Top       `toml:"top"      json:"top"`
	Legs      Legs      `toml:"legs"     json:"legs"`
	Hands     Hands     `toml:"hands"    json:"hands"`
	Feet      Feet      `toml:"feet"     json:"feet"`
	Extras    []Extra   `toml:"extras"   json:"extras,omitempty"`
	Size      Size      `toml:"size"     json:"size"`
	Palettes  []Palette `toml:"palettes" json:"palettes"` // one or two; the rest are derived
}

// Size adjusts a build's proportions, each in percent from MinSize to MaxSize.
type Size struct {
	Head  int `toml:"head"  json:"head"`
	Chest int `toml:"chest" json:"chest"`
	Arms  int `toml:"arms"  json:"arms"` // thickness
	Legs  int `toml:"legs"  json:"legs"` // thickness
	Hands int `toml:"hands" json:"hands"`
	Feet  int `toml:"feet"  json:"feet"`
}

// Palette is one set of a fighter's colours.
type Palette struct {
	Skin   Colour `toml:"skin"   json:"skin"` // or an automaton's metal
	Hair   Colour `toml:"hair"   json:"hair"`
	Top    Colour `toml:"top"    json:"top"`
	Legs   Colour `toml:"legs"   json:"legs"`
	Accent Colour `toml:"accent" json:"accent"` // scarf, sash, cap, markings
	Trim   Colour `toml:"trim"   json:"trim"`   // tape, mask, soles, piping
	Glow   Colour `toml:"glow"   json:"glow"`   // eyes, lamp, trails
}

// The limits of a fighter's look.
const (
	MaxBlurb    = 80 // characters
	MaxPalettes = 2
	// Colours is how many a player can choose among. Those that a file does not give are derived.
	Colours = 4
	MinSize = 70
	MaxSize = 140
)

// The kinds of word in a fighter's look.
type (
	// Build is a body's proportions.
	Build string
	// Stance is how a fighter stands, walks and celebrates.
	Stance string
	// Head is a face, or what stands in for one.
	Head string
	// Hair is a hairstyle.
	Hair string
	// Top is what covers the chest and arms.
	Top string
	// Legs is what covers the legs.
	Legs string
	// Hands is what covers the hands and wrists.
	Hands string
	// Feet is footwear.
	Feet string
	// Extra is an accessory.
	Extra string
	// Spectacle is the show that goes with a fighter's supers. They need have none.
	Spectacle string
)

// The words.
const (
	Athletic Build = "athletic"
	Wiry     Build = "wiry"
	Huge     Build = "huge"
	Lanky    Build = "lanky"
	Reedy    Build = "reedy"

	Boxer    Stance = "boxer"
	Prowler  Stance = "prowler"
	Wrestler Stance = "wrestler"
	Upright  Stance = "upright"
	Wader    Stance = "wader"
	Dancer   Stance = "dancer"

	Keen    Head = "keen"
	Rugged  Head = "rugged"
	Fox     Head = "fox"
	Lantern Head = "lantern"
	Sage    Head = "sage"
	Masque  Head = "masque"
	Clock   Head = "clock"

	Swept    Hair = "swept"
	Ponytail Hair = "ponytail"
	Cropped  Hair = "cropped"
	Bald     Hair = "none"
	Bob      Hair = "bob"

	Bomber   Top = "bomber"
	Tunic    Top = "tunic"
	Overalls Top = "overalls"
	Coat     Top = "coat"
	Thatch   Top = "thatch"
	Motley   Top = "motley"

	Joggers Legs = "joggers"
	Baggy   Legs = "baggy"
	Denim   Legs = "denim"
	Struts  Legs = "struts"
	Rolled  Legs = "rolled"
	Tights  Legs = "tights"

	Taped  Hands = "taped"
	Claws  Hands = "claws"
	Bare   Hands = "bare"
	Metal  Hands = "metal"
	Gloves Hands = "gloves"

	Sneakers Feet = "sneakers"
	Tabi     Feet = "tabi"
	Boots    Feet = "boots"
	Spats    Feet = "spats"
	Clogs    Feet = "clogs"

	Scarf    Extra = "scarf"
	Sash     Extra = "sash"
	Beard    Extra = "beard"
	Cap      Extra = "cap"
	Satchel  Extra = "satchel"
	StrawHat Extra = "straw-hat"
	TopHat   Extra = "top-hat"
	Cape     Extra = "cape"

	Traffic     Spectacle = "traffic"
	Tails       Spectacle = "tails"
	Anchor      Spectacle = "anchor"
	Dawn        Spectacle = "dawn"
	Tide        Spectacle = "tide"
	Stagelights Spectacle = "stagelights"
	Clockwork   Spectacle = "clockwork"
)

// The words that each key takes. The first of each is its default; Extras and Spectacle have none.
var (
	AllBuilds  = []Build{Athletic, Wiry, Huge, Lanky, Reedy}
	AllStances = []Stance{Boxer, Prowler, Wrestler, Upright, Wader, Dancer}
	AllHeads   = []Head{Keen, Rugged, Fox, Lantern, Sage, Masque, Clock}
	AllHair    = []Hair{Swept, Ponytail, Cropped, Bald, Bob}
	AllTops    = []Top{Bomber, Tunic, Overalls, Coat, Thatch, Motley}
	AllLegs    = []Legs{Joggers, Baggy, Denim, Struts, Rolled, Tights}
	AllHands   = []Hands{Taped, Claws, Bare, Metal, Gloves}
	AllFeet    = []Feet{Sneakers, Tabi, Boots, Spats, Clogs}
	AllExtras  = []Extra{Scarf, Sash, Beard, Cap, Satchel, StrawHat, TopHat, Cape}

	AllSpectacles = []Spectacle{Traffic, Tails, Anchor, Dawn, Tide, Stagelights, Clockwork}
)

// Has reports whether the fighter wears the accessory.
func (f Fighter) Has(extra Extra) bool { return slices.Contains(f.Extras, extra) }

// Validate returns an *Error for the first key at fault.
func (f Fighter) Validate() error { return f.settle() }

// Encode returns the string for sim.Character.Look.
func (f Fighter) Encode() string {
	_ = f.settle()
	return encode(f)
}

// DecodeFighter reads sim.Character.Look. The result is valid and has every
// key set, with at least one palette.
func DecodeFighter(text string) Fighter {
	f := decode[Fighter](text)
	_ = f.settle()
	return f
}

// settle replaces the slices rather than write to them, as a caller shares them.
func (f *Fighter) settle() error {
	var r checker
	r.line("blurb", &f.Blurb)
	r.line("greeting", &f.Greeting)
	r.line("boast", &f.Boast)
	if f.Spectacle != "" {
		choose(&r, "spectacle", &f.Spectacle, AllSpectacles)
	}
	choose(&r, "build", &f.Build, AllBuilds)
	choose(&r, "stance", &f.Stance, AllStances)
	choose(&r, "head", &f.Head, AllHeads)
	choose(&r, "hair", &f.Hair, AllHair)
	choose(&r, "top", &f.Top, AllTops)
	choose(&r, "legs", &f.Legs, AllLegs)
	choose(&r, "hands", &f.Hands, AllHands)
	choose(&r, "feet", &f.Feet, AllFeet)
	f.Extras = r.extras(f.Extras)
	r.percent("size.head", &f.Size.Head)
	r.percent("size.chest", &f.Size.Chest)
	r.percent("size.arms", &f.Size.Arms)
	r.percent("size.legs", &f.Size.Legs)
	r.percent("size.hands", &f.Size.Hands)
	r.percent("size.feet", &f.Size.Feet)
	f.Palettes = r.palettes(f.Palettes)
	return r.fault
}

func (r *checker) line(key string, line *string) {
	*line = strings.TrimSpace(*line)
	switch n := utf8.RuneCountInString(*line); {
	case n > MaxBlurb:
		r.fail(key, "has %d characters; the most is %d", n, MaxBlurb)
	case !plaintext.Fits(*line, MaxBlurb):
		r.fail(key, "must be one line of plain text")
	default:
		return
	}
	*line = ""
}

func (r *checker) extras(typed []Extra) []Extra {
	var extras []Extra
	for _, extra := range typed {
		switch word := tidy(extra); {
		case !slices.Contains(AllExtras, word):
			r.fail("extras", notOneOf, extra, list(AllExtras))
		case !slices.Contains(extras, word):
			extras = append(extras, word)
		}
	}
	return extras
}

func (r *checker) percent(key string, size *int) {
	if *size == 0 {
		*size = 100
	}
	if *size < MinSize || *size > MaxSize {
		r.fail(key, "must be %d to %d percent, not %d", MinSize, MaxSize, *size)
		*size = min(max(*size, MinSize), MaxSize)
	}
}

// palettes fills the first palette's gaps with defaults, and the second's from the first.
func (r *checker) palettes(typed []Palette) []Palette {
	if len(typed) > MaxPalettes {
		r.fail("palettes", "there are %d; the most is %d", len(typed), MaxPalettes)
	}
	palettes := make([]Palette, min(max(len(typed), 1), MaxPalettes))
	copy(palettes, typed)
	base := Palette{
		Skin: "#d9925f", Hair: "#3b2a5e", Top: "#4f8fe8", Legs: "#3d3a6b",
		Accent: "#ffc53d", Trim: "#fff1d6", Glow: "#19d3c5",
	}
	for i := range palettes {
		p, key := &palettes[i], fmt.Sprintf("palettes.%d.", i)
		r.colour(key+"skin", &p.Skin, base.Skin)
		r.colour(key+"hair", &p.Hair, base.Hair)
		r.colour(key+"top", &p.Top, base.Top)
		r.colour(key+"legs", &p.Legs, base.Legs)
		r.colour(key+"accent", &p.Accent, base.Accent)
		r.colour(key+"trim", &p.Trim, base.Trim)
		r.colour(key+"glow", &p.Glow, base.Glow)
		base = *p
	}
	return palettes
}
