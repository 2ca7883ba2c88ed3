package tomlfile

import (
	"math"
	"reflect"
)

// Decode fills what target points at, and returns Err. Whatever the file leaves
// out keeps its value, so target may hold the defaults. Struct fields go by
// their `toml` tags.
//
// It stands in for the TOML library's decoder, which describes mistakes by Go's
// type names and does not take a lone value for a list of one.
func (v Value) Decode(target any) error {
	if v.Exists() {
		v.decode(reflect.ValueOf(target).Elem())
	}
	return v.Err()
}

func (v Value) decode(into reflect.Value) {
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
	case kind == reflect.Slice:
		items := v.Items()
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
		for i, item := range items {
			item.decode(into.Index(i))
		}
	case kind == reflect.Map:
		v.decodeMap(into)
	case kind == reflect.Struct:
		v.decodeStruct(into)
	default:
		panic("tomlfile: cannot decode into " + into.Type().String())
	}
}

func (v Value) decodeMap(into reflect.Value) {
	if into.IsNil() {
		into.Set(reflect.MakeMap(into.Type()))
	}
	for _, entry := range v.Entries() {
		element := reflect.New(into.Type().Elem()).Elem()
		entry.decode(element)
		into.SetMapIndex(reflect.ValueOf(entry.Key()), element)
	}
}

func (v Value) decodeStruct(into reflect.Value) {
	var keys []string
	var fields []reflect.Value
	for _, field := range reflect.VisibleFields(into.Type()) {
		if key := field.Tag.Get("toml"); key != "" {
			keys, fields = append(keys, key), append(fields, into.FieldByIndex(field.Index))
		}
	}
	v.Allow(keys...)
	for i, key := range keys {
		if entry := v.Get(key); entry.Exists() {
			entry.decode(fields[i])
		}
	}
}
