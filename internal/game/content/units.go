package content

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/text/plaintext"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

// The bounds on a file's figures.
const (
	maxReach  = 2000  // units from a fighter
	maxSpeed  = 3600  // units a second
	maxAccel  = 36000 // units a second, each second
	maxFrames = 600   // in a move
	maxStun   = 120
	maxDamage = 2000
	maxName   = 24 // letters
)

// unit says how many of a file's units make one of the sim's.
type unit int64

const (
	units           unit = 1
	perSecond       unit = sim.FrameRate
	perSecondSquare unit = sim.FrameRate * sim.FrameRate
)

// read returns the Num nearest to the value. Halves round away from zero, so a
// figure and its negative stay each other's negatives.
func (u unit) read(v tomlfile.Value, least, most int) fixed.Num {
	if n, ok := v.Whole(least, most); ok {
		return u.of(n)
	}
	return fixed.Num(scaled(v.Decimal(least, most), int64(fixed.One), int64(u)))
}

// readOr is read for a value that may be left out.
func (u unit) readOr(v tomlfile.Value, usual, least, most int) fixed.Num {
	if !v.Exists() {
		return u.of(usual)
	}
	return u.read(v, least, most)
}

// of is read for a whole number, which needs no big ones.
func (u unit) of(n int) fixed.Num {
	twice := 2 * int64(n) * int64(fixed.One) / int64(u)
	return fixed.Num(twice - twice/2)
}

// scaled returns the whole number nearest to x times num over den.
func scaled(x *big.Rat, num, den int64) int64 {
	x = new(big.Rat).Mul(x, big.NewRat(num, den))
	x.Add(x, big.NewRat(int64(x.Sign()), 2))
	return new(big.Int).Quo(x.Num(), x.Denom()).Int64()
}

// list reads as many numbers as the shape, such as "[x, y]", has names.
func (u unit) list(v tomlfile.Value, shape string, bound int) []fixed.Num {
	numbers := make([]fixed.Num, strings.Count(shape, ",")+1)
	switch items := v.Items(); {
	case !v.Exists():
		v.Failf("missing; it must be %s", shape)
	case len(items) != len(numbers):
		v.Failf("must be %d numbers, %s", len(numbers), shape)
	default:
		for i, item := range items {
			numbers[i] = u.read(item, -bound, bound)
		}
	}
	return numbers
}

func readPoint(v tomlfile.Value) fixed.Vec {
	n := units.list(v, "[x, y]", maxReach)
	return fixed.Vec{X: n[0], Y: n[1]}
}

func readVelocity(v tomlfile.Value) fixed.Vec {
	n := perSecond.list(v, "[forward, up]", maxSpeed)
	return fixed.Vec{X: n[0], Y: n[1]}
}

func readBox(v tomlfile.Value) fixed.Box {
	n := units.list(v, "[back, bottom, front, top]", maxReach)
	if n[0] >= n[2] || n[1] >= n[3] {
		v.Failf("a box is [back, bottom, front, top], with back less than front and bottom less than top")
	}
	return fixed.Box{Min: fixed.Vec{X: n[0], Y: n[1]}, Max: fixed.Vec{X: n[2], Y: n[3]}}
}

var spanPattern = regexp.MustCompile(`^\s*(\d{1,4})\s*(?:[-–]\s*(\d{1,4})\s*)?$`)

// readSpan reads a frame, or a range such as "4-6", of a move that ends on frame last.
func readSpan(v tomlfile.Value, last uint16) sim.Span {
	text := v.Literal()
	match := spanPattern.FindStringSubmatch(text)
	if match == nil {
		v.Failf(`must be a frame, such as 4, or a range, such as "4-6", not %.40q`, text)
		return sim.Span{From: 1, To: 1}
	}
	from, _ := strconv.Atoi(match[1])
	to, err := strconv.Atoi(match[2])
	if err != nil {
		to = from
	}
	switch {
	case from == 0:
		v.Failf("a move's first frame is 1, not 0")
	case to < from:
		v.Failf("%q ends before it begins", text)
	case to > int(last):
		v.Failf("frame %d is past the move's end, which is frame %d", to, last)
	}
	return sim.Span{From: uint16(from), To: uint16(to)}
}

var idPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,23}$`)

// readID returns an id, which the value either is or has as its key.
func readID(v tomlfile.Value, text string) string {
	id := strings.ToLower(text)
	if !idPattern.MatchString(id) {
		v.Failf("an id is 1 to 24 of the letters a to z, digits, - and _, not %.40q", text)
		return "unnamed"
	}
	return id
}

// readName returns a name for the screen. The usual one is the id in title case.
func readName(v tomlfile.Value, id string) string {
	if !v.Exists() {
		words := strings.FieldsFunc(id, func(r rune) bool { return r == '_' || r == '-' })
		for i, word := range words {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
		return strings.Join(words, " ")
	}
	name := strings.TrimSpace(v.Text())
	if plaintext.Clean(name, maxName) == "" || !plaintext.Fits(name, maxName) {
		v.Failf("a name is 1 to %d printable characters, not %.40q", maxName, name)
	}
	return plaintext.Clean(name, maxName)
}

// atMost returns a list's items or a table's entries, of which more than limit is a mistake.
func atMost(limit int, what string, values []tomlfile.Value) []tomlfile.Value {
	if len(values) > limit {
		values[limit].Failf("there can be at most %d %s", limit, what)
		return values[:limit]
	}
	return values
}

// forbid makes each of these keys a mistake, for the reason given.
func forbid(table tomlfile.Value, reason string, keys ...string) {
	for _, key := range keys {
		if v := table.Get(key); v.Exists() {
			v.Failf("%s", reason)
		}
	}
}
