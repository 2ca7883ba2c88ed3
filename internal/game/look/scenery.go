package look

// Stage is the [look] table of a stage's file.
type Stage struct {
	Scene Scene `toml:"scene" json:"scene"`
}

// Scene is a stage's backdrop and floor.
type Scene string

// The scenes.
const (
	Rooftop Scene = "rooftop"
	Harbour Scene = "harbour"
	Shrine  Scene = "shrine"
	Heights Scene = "heights"
)

// AllScenes lists the scenes, the default first.
var AllScenes = []Scene{Rooftop, Harbour, Shrine, Heights}

// Validate returns an *Error for the first key at fault.
func (s Stage) Validate() error { return s.settle() }

// Encode returns the string for sim.Stage.Look.
func (s Stage) Encode() string {
	_ = s.settle()
	return encode(s)
}

// DecodeStage reads sim.Stage.Look. The result is valid and has every key set.
func DecodeStage(text string) Stage {
	s := decode[Stage](text)
	_ = s.settle()
	return s
}

func (s *Stage) settle() error {
	var r checker
	choose(&r, "scene", &s.Scene, AllScenes)
	return r.fault
}

// Shot is the look table of a projectile. It is drawn at the size of its box.
type Shot struct {
	Shape  Shape  `toml:"shape"  json:"shape"`
	Colour Colour `toml:"colour" json:"colour"`
}

// Shape is a projectile's outline.
type Shape string

// The shapes.
const (
	Fireball Shape = "fireball" // a ball with a tail of flame
	Bolt     Shape = "bolt"     // a thin, fast dart
	Wave     Shape = "wave"     // a crescent
	Trap     Shape = "trap"     // a lamp that sits on the floor
	Double   Shape = "double"   // its owner's afterimage, striking
)

// AllShapes lists the shapes, the default first.
var AllShapes = []Shape{Fireball, Bolt, Wave, Trap, Double}

// Validate returns an *Error for the first key at fault.
func (s Shot) Validate() error { return s.settle() }

// Encode returns the string for sim.Shot.Look.
func (s Shot) Encode() string {
	_ = s.settle()
	return encode(s)
}

// DecodeShot reads sim.Shot.Look. The result is valid and has every key set.
func DecodeShot(text string) Shot {
	s := decode[Shot](text)
	_ = s.settle()
	return s
}

func (s *Shot) settle() error {
	var r checker
	choose(&r, "shape", &s.Shape, AllShapes)
	r.colour("colour", &s.Colour, "#ffc53d")
	return r.fault
}
