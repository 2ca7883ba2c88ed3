package content

import (
	"slices"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

// A throw holds its victim for longer than the 10 frames in which they can break
// free. The figure is not taken from the tuning, which may change under a file.
const leastHold, usualHold = 11, 24

var (
	impactKeys = []string{"damage", "chip", "guard", "weight", "hitstun", "blockstun", "on_hit", "on_block", "push", "launch"}
	hitKeys    = append([]string{"box", "kind", "hold", "reverse"}, impactKeys...)

	kindNames   = []string{sim.Strike.String(), sim.Grab.String(), sim.CommandGrab.String(), sim.Beam.String()}
	guardNames  = []string{sim.Mid.String(), sim.Low.String(), sim.Overhead.String()}
	weightNames = []string{sim.WeightLight.String(), sim.WeightMedium.String(), sim.WeightHeavy.String()}

	byWeight = [...]struct{ hitstun, blockstun, push int }{
		sim.WeightLight:  {14, 10, 26},
		sim.WeightMedium: {20, 15, 38},
		sim.WeightHeavy:  {24, 18, 50},
	}
)

// lookup finds a key of a hit or a shot.
type lookup func(key string) tomlfile.Value

// readTiming reads when the move's hits and shots come, and from that its length.
// It returns where the rest of each hit is to be found.
func readTiming(v tomlfile.Value, m *sim.Move, c *sim.Character) (sources []lookup) {
	switch hits := v.Get("hits"); {
	case hits.Exists():
		forbid(v, "leave this out of a move with hits, whose frames say it", "startup", "active")
		for _, item := range atMost(maxTrack, "hits in a move", hits.Items()) {
			item.Allow(append([]string{"frames"}, hitKeys...)...)
			span := readSpan(item.Get("frames"), maxFrames)
			if n := len(m.Hits); n > 0 && span.From < m.Hits[n-1].From {
				item.Get("frames").Failf("hits are listed in order, but the one before this begins on frame %d", m.Hits[n-1].From)
			}
			m.Hits = append(m.Hits, sim.Hit{Span: span})
			sources = append(sources, inherit(item, v))
		}
		if len(sources) == 0 {
			hits.Failf("the list is empty")
		}
	case v.Get("fire").Exists() && !v.Get("box").Exists():
		forbid(v, "the move has no box; what a shot does goes under [shots]", append([]string{"active"}, hitKeys...)...)
	case slices.ContainsFunc(append([]string{"startup", "active"}, hitKeys...), func(key string) bool { return v.Get(key).Exists() }):
		startup := v.Get("startup").Int(1, maxFrames)
		last := startup + v.Get("active").Int(1, maxFrames) - 1
		m.Hits = []sim.Hit{{Span: sim.Span{From: uint16(startup), To: uint16(last)}}}
		sources = []lookup{v.Get}
	}
	readFires(v, m, c)

	recovery := v.Get("recovery")
	m.Frames = m.Active().To + uint16(recovery.Int(1, maxFrames))
	if m.Frames > maxFrames {
		recovery.Failf("the move lasts %d frames; the limit is %d", m.Frames, maxFrames)
	}
	return sources
}

// inherit finds a key in one of several hits, or else in their move. A hit that
// gives a stun in either way takes neither from the move.
func inherit(hit, move tomlfile.Value) lookup {
	rivals := map[string]string{"hitstun": "on_hit", "on_hit": "hitstun", "blockstun": "on_block", "on_block": "blockstun"}
	return func(key string) tomlfile.Value {
		if rival, ok := rivals[key]; ok && hit.Get(rival).Exists() {
			return hit.Get(key)
		}
		return hit.Get(key).Or(move.Get(key))
	}
}

func readHit(get lookup, buttons sim.Input, m *sim.Move, hit *sim.Hit) {
	hit.Box = readBox(get("box"))
	if kind := get("kind"); kind.Exists() {
		hit.Kind = sim.HitKind(kind.Choice(kindNames...))
	} else if buttons == sim.Throw {
		hit.Kind = sim.Grab
	}
	weight := sim.WeightMedium
	switch {
	case hit.Kind.IsThrow():
		weight = sim.WeightHeavy
	case m.Class == sim.ClassNormal && buttons == sim.Light:
		weight = sim.WeightLight
	}
	hit.Impact = readImpact(get, weight)
	if m.Stance == sim.Airborne && m.Class == sim.ClassNormal && !get("guard").Exists() {
		hit.Impact.Guard = sim.Overhead
	}

	unused, why := []string{"hold", "reverse"}, "only a throw has this"
	if hit.Kind.IsThrow() {
		unused, why = []string{"chip", "guard", "blockstun", "hitstun", "on_block", "on_hit", "push"}, "a throw does not have this"
		hit.Hold = uint8(get("hold").IntOr(usualHold, leastHold, maxStun))
		hit.Reverse = get("reverse").Bool()
	}
	for _, key := range unused {
		if v := get(key); v.Exists() {
			v.Failf("%s", why)
		}
	}
	readAdvantage(get, "on_hit", "hitstun", m, hit, &hit.Impact.Hitstun)
	readAdvantage(get, "on_block", "blockstun", m, hit, &hit.Impact.Blockstun)
}

// readAdvantage sets a stun from the advantage that the file asks for, if any.
func readAdvantage(get lookup, key, stunKey string, m *sim.Move, hit *sim.Hit, stun *uint8) {
	v := get(key)
	if !v.Exists() {
		return
	}
	left := int(m.Frames) - int(hit.From)
	switch frames := v.Int(-maxFrames, maxFrames) + left; {
	case get(stunKey).Exists():
		v.Failf("give %s or %s, not both", key, stunKey)
	case m.Stance == sim.Airborne || leaps(m):
		v.Failf("this move's advantage depends on when it lands; give %s", stunKey)
	case frames < 1 || frames > maxStun:
		v.Failf("must be from %d to %d, which is a %s of 1 to %d frames", 1-left, maxStun-left, stunKey, maxStun)
	default:
		*stun = uint8(frames)
	}
}

func readImpact(get lookup, weight sim.Weight) sim.Impact {
	if v := get("weight"); v.Exists() {
		weight = sim.Weight(v.Choice(weightNames...))
	}
	usual := byWeight[weight]
	impact := sim.Impact{
		Damage:    int16(get("damage").Int(0, maxDamage)),
		Weight:    weight,
		Hitstun:   uint8(get("hitstun").IntOr(usual.hitstun, 1, maxStun)),
		Blockstun: uint8(get("blockstun").IntOr(usual.blockstun, 1, maxStun)),
		Push:      units.readOr(get("push"), usual.push, -500, 500),
	}
	impact.Chip = int16(get("chip").IntOr(0, 0, int(impact.Damage)))
	if v := get("guard"); v.Exists() {
		impact.Guard = sim.Guard(v.Choice(guardNames...))
	}
	if v := get("launch"); v.Exists() {
		if impact.Launch = readVelocity(v); impact.Launch.Y <= 0 {
			v.Failf("a launch is [forward, up], and up must be above 0")
		}
	}
	return impact
}

func readFires(v tomlfile.Value, m *sim.Move, c *sim.Character) {
	var names []string
	for _, shot := range c.Shots {
		names = append(names, shot.ID)
	}
	for _, item := range atMost(maxTrack, "shots fired by a move", v.Get("fire").Items()) {
		item.Allow("shot", "frame", "from", "speed", "echo")
		fire := sim.Fire{
			Shot:  uint8(item.Get("shot").Choice(names...)),
			Frame: uint16(item.Get("frame").Or(v.Get("startup")).Int(1, maxFrames)),
			From:  readPoint(item.Get("from")),
			Vel:   readVelocity(item.Get("speed")),
			Echo:  item.Get("echo").Bool(),
		}
		if len(c.Shots) > 0 {
			c.Shots[fire.Shot].Class = max(c.Shots[fire.Shot].Class, m.Class)
		}
		m.Fires = append(m.Fires, fire)
	}
	if startup, first := v.Get("startup"), int(m.Active().From); startup.Exists() && startup.Int(1, maxFrames) != first {
		startup.Failf("the move's first shot is on frame %d", first)
	}
}
