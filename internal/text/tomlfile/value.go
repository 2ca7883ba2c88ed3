package tomlfile

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/backstep-game/backstep/internal/text/newer"
)

// Value is a place in a file. It may be empty, if the file left that key out.
// Keys match whatever their letter case.
type Value struct {
	doc  *document
	node *node // nil if left out
	path string
	line int // of the value, or else of the nearest table around it
}

// Err returns the first mistake found anywhere in the value's file, as an *Error.
func (v Value) Err() error { return v.doc.err }

// Failf records a mistake at the value's line and under its key, unless the file
// already has one.
func (v Value) Failf(format string, args ...any) {
	cause := fmt.Sprintf(format, args...)
	if v.path != "" {
		cause = fmt.Sprintf("%.120s: %s", v.path, cause)
	}
	v.doc.fail(v.line, cause)
}

// Exists reports whether the file gives this value.
func (v Value) Exists() bool { return v.node != nil }

// IsTable reports whether the value is a table.
func (v Value) IsTable() bool { return v.Exists() && v.node.kind == unstable.Table }

// Key returns the value's key in its table, as the file spells it.
func (v Value) Key() string { return v.node.key }

// Get returns the value at a key, or at several joined by dots.
func (v Value) Get(keys string) Value {
	for key := range strings.SplitSeq(keys, ".") {
		var child *node
		if v.Exists() && v.is("a table", unstable.Table) {
			child = v.node.find(key)
		}
		v = v.at(child, "."+key)
	}
	return v
}

func (v Value) at(child *node, step string) Value {
	v.node, v.path = child, strings.TrimPrefix(v.path+step, ".")
	if child != nil {
		v.line = child.line
	}
	return v
}

// Or returns the value if the file gives it, and otherwise the other one if the
// file gives that.
func (v Value) Or(other Value) Value {
	if !v.Exists() && other.Exists() {
		return other
	}
	return v
}

// Entries returns a table's values in the file's order; none if it is left out.
func (v Value) Entries() []Value {
	if !v.Exists() || !v.is("a table", unstable.Table) {
		return nil
	}
	entries := make([]Value, len(v.node.children))
	for i, child := range v.node.children {
		entries[i] = v.at(child, "."+child.key)
	}
	return entries
}

// Items returns a list's values; none if it is left out. Anything else counts
// as a list of one.
func (v Value) Items() []Value {
	if !v.Exists() {
		return nil
	}
	if v.node.kind != unstable.Array {
		return []Value{v}
	}
	items := make([]Value, len(v.node.children))
	for i, child := range v.node.children {
		items[i] = v.at(child, "")
	}
	return items
}

// Allow makes any key of the table but these a mistake.
func (v Value) Allow(keys ...string) {
	for _, entry := range v.Entries() {
		if !slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, entry.Key()) }) {
			entry.Failf("unknown key; %s", Suggest(entry.Key(), keys))
		}
	}
}

// Text returns a string.
func (v Value) Text() string {
	if !v.is("text in quotes", unstable.String) {
		return ""
	}
	return v.node.text
}

// Literal returns a string, or a number as the file writes it.
func (v Value) Literal() string {
	if !v.is("a number or text in quotes", unstable.String, unstable.Integer, unstable.Float) {
		return ""
	}
	return v.node.text
}

// Choice returns the index of the value among some words, whatever its case.
func (v Value) Choice(words ...string) int {
	text := strings.TrimSpace(v.Text())
	index := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, text) })
	if index < 0 {
		v.Failf("unknown name %.40q; %s", text, Suggest(text, words))
	}
	return max(index, 0)
}

// Bool returns true or false; false if it is left out.
func (v Value) Bool() bool {
	return v.Exists() && v.is("true or false", unstable.Bool) && v.node.text == "true"
}

// Int returns a whole number from least to most.
func (v Value) Int(least, most int) int {
	if n, ok := v.Whole(least, most); ok {
		return n
	}
	number := v.Decimal(least, most)
	if !number.IsInt() {
		v.Failf("must be a whole number, not %s", v.node.text)
		return least
	}
	return int(number.Num().Int64())
}

// IntOr is Int for a value that may be left out.
func (v Value) IntOr(usual, least, most int) int {
	if !v.Exists() {
		return usual
	}
	return v.Int(least, most)
}

// CheckVersion makes the value a mistake if it is a version later than newest.
// Call it before reading anything else, so that a newer file is refused for what
// it is and not for a key that it added.
func (v Value) CheckVersion(newest int) {
	if err := newer.Check("format", v.IntOr(1, 1, math.MaxInt32), newest); err != nil {
		v.doc.fail(v.line, err.Error())
	}
}

// Decimal returns a number from least to most, exactly as its digits say.
func (v Value) Decimal(least, most int) *big.Rat {
	low, high := big.NewRat(int64(least), 1), big.NewRat(int64(most), 1)
	if !v.is("a number", unstable.Integer, unstable.Float) {
		return low
	}
	text := v.node.text
	// A long exponent would ask for an enormous power of ten.
	_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	if len(text) <= 40 && (v.node.kind == unstable.Integer || len(exponent) <= 3) {
		if number, ok := new(big.Rat).SetString(text); ok && number.Cmp(low) >= 0 && number.Cmp(high) <= 0 {
			return number
		}
	}
	v.Failf("must be from %d to %d, not %.40s", least, most, text)
	return low
}

// is reports whether the value is of one of the kinds. If not, that is a mistake.
func (v Value) is(wanted string, kinds ...unstable.Kind) bool {
	switch {
	case !v.Exists():
		v.Failf("missing; it must be %s", wanted)
	case !slices.Contains(kinds, v.node.kind):
		v.Failf("must be %s, not %s", wanted, v.node.describe())
	default:
		return true
	}
	return false
}

func (n *node) describe() string {
	switch n.kind {
	case unstable.Table:
		return "a table"
	case unstable.Array:
		return "a list of " + strconv.Itoa(len(n.children))
	case unstable.String:
		return fmt.Sprintf("the text %.40q", n.text)
	}
	return fmt.Sprintf("%.40s", n.text)
}

// Suggest finishes a sentence about a word that is not among the known ones:
// with the one that was probably meant, or else with them all.
func Suggest(word string, known []string) string {
	if len(known) == 0 {
		return "there are none to choose from"
	}
	word = strings.ToLower(fmt.Sprintf("%.40s", word))
	best, least := "", 2+len(word)/4
	for _, candidate := range known {
		if distance := editDistance(word, strings.ToLower(candidate)); distance < least {
			best, least = candidate, distance
		}
	}
	if best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "the choices are " + strings.Join(known, ", ")
}

// editDistance counts the letters added, dropped, changed or exchanged with
// their neighbour on the way from a to b.
func editDistance(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			switch {
			case i == 0 || j == 0:
				rows[i][j] = i + j
			case a[i-1] == b[j-1]:
				rows[i][j] = rows[i-1][j-1]
			default:
				rows[i][j] = 1 + min(rows[i-1][j], rows[i][j-1], rows[i-1][j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					rows[i][j] = min(rows[i][j], 1+rows[i-2][j-2])
				}
			}
		}
	}
	return rows[len(a)][len(b)]
}

// Whole is a quick way past Decimal for most numbers: it reports whether the value is
// written as an integer, and is in range. It is no mistake if not.
func (v Value) Whole(least, most int) (int, bool) {
	if !v.Exists() || v.node.kind != unstable.Integer {
		return 0, false
	}
	n, err := strconv.Atoi(v.node.text)
	return n, err == nil && n >= least && n <= most
}
