package tomlfile

import (
	"encoding"
	"math"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Decode fills what target points at, and returns Err. Whatever the file leaves
// out keeps its value, so target may hold the defaults. Struct fields go by
// their `toml` tags, and an encoding.TextUnmarshaler is given a string.
//
// It stands in for the TOML library's decoder, which drops the extra items of a
// fixed-size list without a word and describes mistakes by Go's type names.
func (v Value) Decode(target any) error {
	if v.Exists() {
		v.decode(reflect.ValueOf(target).Elem())
	}
	return v.Err()
}

func (v Value) decode(into reflect.Value) {
	if parser, ok := into.Addr().Interface().(encoding.TextUnmarshaler); ok {
		if err := parser.UnmarshalText([]byte(v.Literal())); err != nil {
			v.Failf("%v", err)
		}
		return
	}
	switch kind := into.Kind(); {
	case kind == reflect.String:
		into.SetString(v.Text())
	case kind == reflect.Bool:
		into.SetBool(v.Bool())
	case into.CanInt():
		most := math.MaxInt32 >> max(32-into.Type().Bits(), 0)
		into.SetInt(int64(v.Int(-most-1, most)))
	case into.CanUint():
		into.SetUint(uint64(v.Int(0, math.MaxInt32>>max(31-into.Type().Bits(), 0))))
	case into.CanFloat():
		number, _ := v.Decimal(math.MinInt32, math.MaxInt32).Float64()
		into.SetFloat(number)
	case kind == reflect.Pointer:
		if into.IsNil() {
			into.Set(reflect.New(into.Type().Elem()))
		}
		v.decode(into.Elem())
	case kind == reflect.Slice || kind == reflect.Array:
		v.decodeList(into)
	case kind == reflect.Map:
		v.decodeMap(into)
	case kind == reflect.Struct:
		v.decodeStruct(into)
	default:
		panic("tomlfile: cannot decode into " + into.Type().String())
	}
}

func (v Value) decodeList(into reflect.Value) {
	items := v.Items()
	if into.Kind() == reflect.Slice {
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	} else if len(items) != into.Len() {
		v.Failf("must be a list of %d, not %s", into.Len(), v.node.describe())
		return
	}
	for i, item := range items {
		item.decode(into.Index(i))
	}
}

func (v Value) decodeMap(into reflect.Value) {
	if into.IsNil() {
		into.Set(reflect.MakeMap(into.Type()))
	}
	for _, entry := range v.Entries() {
		key, element := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
		entry.at(&node{kind: unstable.String, text: entry.Key(), line: entry.line}, "").decode(key)
		entry.decode(element)
		into.SetMapIndex(key, element)
	}
}

func (v Value) decodeStruct(into reflect.Value) {
	var keys []string
	var fields []reflect.Value
	for _, field := range reflect.VisibleFields(into.Type()) {
		key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		if !field.IsExported() || key == "-" || key == "" && field.Anonymous {
			continue
		}
		if key == "" {
			key = strings.ToLower(field.Name)
		}
		keys, fields = append(keys, key), append(fields, into.FieldByIndex(field.Index))
	}
	v.Allow(keys...)
	for i, key := range keys {
		if entry := v.Get(key); entry.Exists() {
			entry.decode(fields[i])
		}
	}
}
