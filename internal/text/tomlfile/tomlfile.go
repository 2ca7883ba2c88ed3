// Package tomlfile reads the TOML files that players edit, strictly, and
// remembers the line of every value, so that a mistake of meaning is reported as
// exactly as one of syntax. It knows nothing of what the files describe.
//
// Reading a Value never returns an error. The first mistake in a file is kept
// for Err, and a failed read gives a harmless value, so a reader is straight-line
// code with one check at its end.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// The limits of one file.
const (
	MaxSize   = 256 << 10 // bytes
	MaxDepth  = 12        // tables and lists inside each other
	MaxLength = 256       // keys in a table, or items in a list
)

// Error is a mistake in a file. Line is 0 if it belongs to no one line.
type Error struct {
	File  string
	Line  int
	Cause string
}

// Error returns "file:line: cause" on one line that is safe to print.
func (e *Error) Error() string {
	where := e.File
	if e.Line > 0 {
		where = fmt.Sprintf("%s:%d", e.File, e.Line)
	}
	return strings.Map(func(r rune) rune {
		if !plaintext.Printable(r) {
			return unicode.ReplacementChar
		}
		return r
	}, where+": "+e.Cause)
}

// Read parses the file at path and returns its top-level table. A file that
// cannot be opened gives the system's error, so errors.Is finds fs.ErrNotExist.
func Read(path string) (Value, error) {
	data, err := ReadText(path)
	if err != nil {
		return Value{}, err
	}
	return Parse(path, data)
}

// ReadText returns as much of a file as Parse needs to take it or refuse it.
func ReadText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, MaxSize+1))
}

// Parse is Read for a file's bytes. The name is used in errors.
func Parse(name string, data []byte) (Value, error) {
	if len(data) > MaxSize {
		return Value{}, &Error{File: name, Cause: fmt.Sprintf("the file is larger than %d KiB", MaxSize>>10)}
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	doc := &document{name: name}
	for line := range bytes.Lines(data) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return Value{}, &Error{name, len(doc.lineEnds) + 1, "this is not UTF-8 text; save the file as UTF-8"}
		}
		doc.lineEnds = append(doc.lineEnds, doc.size()+len(line))
	}
	root := doc.build(data)
	if doc.err != nil {
		return Value{}, doc.err
	}
	// The decoder knows TOML's rules on redefinition, which the parser does not.
	// It runs second so that it only ever sees a file that is within the limits.
	if err := toml.Unmarshal(data, new(struct{})); err != nil {
		return Value{}, syntaxError(name, data, err)
	}
	return Value{doc: doc, node: root, line: 1}, nil
}

func syntaxError(name string, data []byte, err error) *Error {
	mistake := &Error{File: name, Cause: strings.TrimPrefix(err.Error(), "toml: ")}
	decodeErr, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return mistake
	}
	line, column := decodeErr.Position()
	mistake.Line = line
	// The library names only the first byte of what a web page or a word processor
	// puts in place of a space or a quote.
	if lines := bytes.Split(data, []byte("\n")); line <= len(lines) && column <= len(lines[line-1]) {
		r, _ := utf8.DecodeRune(lines[line-1][column-1:])
		if r >= utf8.RuneSelf && unicode.In(r, unicode.Zs, unicode.Quotation_Mark) {
			mistake.Cause = fmt.Sprintf("%#U is not a plain space or a straight quote; type it again", r)
		}
	}
	return mistake
}

// document is what the values of one file share.
type document struct {
	name     string
	lineEnds []int
	err      error
}

// node is a table, a list or a scalar.
type node struct {
	kind     unstable.Kind // Table, Array or a scalar's
	key      string
	text     string
	line     int
	depth    int
	children []*node
}

func (d *document) size() int {
	if len(d.lineEnds) == 0 {
		return 0
	}
	return d.lineEnds[len(d.lineEnds)-1]
}

func (d *document) fail(line int, cause string) {
	if d.err == nil {
		d.err = &Error{d.name, line, cause}
	}
}

func (d *document) lineOf(n *unstable.Node) int {
	index, _ := slices.BinarySearch(d.lineEnds, int(n.Raw.Offset)+1)
	return index + 1
}

// build makes the tree. It stops quietly at a syntax error, which Parse reports.
func (d *document) build(data []byte) *node {
	root := &node{kind: unstable.Table}
	table := root
	var parser unstable.Parser
	parser.Reset(data)
	for d.err == nil && parser.NextExpression() {
		switch expr := parser.Expression(); expr.Kind {
		case unstable.Table:
			table = d.descend(root, expr)
		case unstable.ArrayTable:
			list := d.descend(root, expr)
			list.kind = unstable.Array
			table = d.add(list, "", d.lineOf(expr.Child()))
		case unstable.KeyValue:
			d.fill(d.descend(table, expr), expr.Value())
		}
	}
	return root
}

// descend follows a dotted key, making the tables on its way.
func (d *document) descend(at *node, expr *unstable.Node) *node {
	for parts := expr.Key(); d.err == nil && parts.Next(); {
		if at.kind == unstable.Array && len(at.children) > 0 {
			at = at.children[len(at.children)-1]
		}
		key, line := string(parts.Node().Data), d.lineOf(parts.Node())
		child := at.find(key)
		if child == nil {
			child = d.add(at, key, line)
		} else if child.key != key {
			d.fail(line, fmt.Sprintf("%.40q is already on line %d as %.40q", key, child.line, child.key))
		}
		at = child
	}
	return at
}

func (d *document) add(parent *node, key string, line int) *node {
	child := &node{kind: unstable.Table, key: key, line: line, depth: parent.depth + 1}
	parent.children = append(parent.children, child)
	if child.depth > MaxDepth {
		d.fail(line, fmt.Sprintf("tables and lists are nested more than %d deep", MaxDepth))
	}
	if len(parent.children) > MaxLength {
		d.fail(line, fmt.Sprintf("a table or list has more than %d entries", MaxLength))
	}
	return child
}

func (d *document) fill(n *node, value *unstable.Node) {
	switch items := value.Children(); value.Kind {
	case unstable.InlineTable:
		for d.err == nil && items.Next() {
			d.fill(d.descend(n, items.Node()), items.Node().Value())
		}
	case unstable.Array:
		n.kind = unstable.Array
		for d.err == nil && items.Next() {
			// The parser gives a list no position of its own.
			first := items.Node()
			if first.Kind == unstable.Array && first.Child() != nil {
				first = first.Child()
			}
			d.fill(d.add(n, "", max(n.line, d.lineOf(first))), items.Node())
		}
	default:
		n.kind, n.text = value.Kind, string(value.Data)
	}
}

func (n *node) find(key string) *node {
	for _, child := range n.children {
		if strings.EqualFold(child.key, key) {
			return child
		}
	}
	return nil
}
