// Package jsonfile reads the JSON files that people may edit by hand, and says what
// is wrong with one in terms of the file. It opens nothing itself.
package jsonfile

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/text/newer"
)

// Format is a kind of file: one object, which holds its own version.
type Format struct {
	Name       string // such as "fuzz case"
	VersionKey string
	Version    int // the newest known
	MaxBytes   int // a whole number of MiB
	// Bytes alone would not bound memory: "{}," becomes a struct many times its size.
	MaxCommas int
}

// Read returns a file's JSON, or refuses one that is too new, too large or of
// another kind. Too new comes first, since a later release may have other limits.
func (f Format) Read(in io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in, int64(f.MaxBytes)+1))
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if version, ok := f.openingVersion(data); ok {
		if err := newer.Check("format", version, f.Version); err != nil {
			return nil, err
		}
	}
	if len(data) > f.MaxBytes || bytes.Count(data, []byte{','}) > f.MaxCommas {
		return nil, fmt.Errorf("too large: a %s is at most %d MiB, with %d commas", f.Name, f.MaxBytes>>20, f.MaxCommas)
	}
	stored, err := f.storedVersion(data)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("not a %s, or a damaged one: line %d: %w", f.Name, lineAt(data, syntax.Offset), err)
	}
	if stored == nil {
		return nil, fmt.Errorf("not a %s: it has no %q version", f.Name, f.VersionKey)
	}
	version, err := strconv.Atoi(string(stored))
	if err != nil || version < 1 {
		return nil, fmt.Errorf("a damaged %s: its %q version must be a whole number from 1 up, with no quotes or decimal point", f.Name, f.VersionKey)
	}
	return data, newer.Check("format", version, f.Version)
}

// Has reports whether the data is JSON with this format's version key, or begins as such.
func (f Format) Has(data []byte) bool {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if _, ok := f.openingVersion(data); ok {
		return true
	}
	stored, _ := f.storedVersion(data)
	return stored != nil
}

// openingVersion reads the version where it is written, whatever follows it.
func (f Format) openingVersion(data []byte) (version int, ok bool) {
	opening := regexp.MustCompile(`^\s*\{\s*"` + f.VersionKey + `"\s*:\s*(\d{1,9})\b`)
	found := opening.FindSubmatch(data[:min(len(data), 256)])
	if found == nil {
		return 0, false
	}
	version, _ = strconv.Atoi(string(found[1]))
	return version, true
}

// storedVersion matches the key in any case, as encoding/json does the others.
func (f Format) storedVersion(data []byte) (json.RawMessage, error) {
	var keys map[string]json.RawMessage
	err := json.Unmarshal(data, &keys)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if strings.EqualFold(key, f.VersionKey) {
			return keys[key], err
		}
	}
	return nil, err
}

// Decode fills in a value, and refuses a key that it does not have.
func Decode[T any](data []byte, into *T) error {
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields()
	err := strict.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %.80q must be %s", lineAt(data, wrong.Offset), wrong.Field, kindOf(wrong.Type))
	}
	return err
}

// Within refuses a number that is out of its range.
func Within(name string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("%s is %d, and must be %d to %d", name, value, least, most)
	}
	return nil
}

func lineAt(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte{'\n'})
}

// kindOf says what JSON a type is read from, for someone who has only the file.
func kindOf(t reflect.Type) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String, reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return "text in quotes"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanUint():
		return fmt.Sprintf("a whole number from 0 to %d", uint64(math.MaxUint64)>>(64-t.Bits()))
	case zero.CanInt() && t.Kind() != reflect.Int:
		most := int64(math.MaxInt64) >> (64 - t.Bits())
		return fmt.Sprintf("a whole number from %d to %d", -most-1, most)
	case zero.CanInt():
		return "a whole number"
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return "a list in [ ]"
	}
	return "an object in { }"
}
