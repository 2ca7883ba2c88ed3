package fields

import (
	"math"
	"reflect"
	"slices"
	"strconv"
)

const (
	maxNumbers = 128
	// sampledElements is how many of each array's stand for all.
	sampledElements = 2
)

// Numbers reads some of a state's small parts quickly: its numbers, cut to whole ones, its bools, and
// the lengths of its slices, maps and strings.
type Numbers[S any] []number

type number struct {
	name string
	path []step
}

// NumbersOf picks them from a type, those that lie least deep first.
func NumbersOf[S any]() (numbers Numbers[S]) {
	type place struct {
		number
		of reflect.Type
	}
	queue := []place{{of: reflect.TypeFor[S]()}}
	// A type that points to itself has no end, and need not have any numbers.
	for i := 0; i < min(len(queue), 8*maxNumbers) && len(numbers) < maxNumbers; i++ {
		p := queue[i]
		enter := func(suffix string, s step, of reflect.Type) {
			queue = append(queue, place{number{p.name + suffix, append(slices.Clip(p.path), s)}, of})
		}
		switch kind := p.of.Kind(); kind {
		case reflect.Struct:
			for _, m := range membersOf(p.of) {
				enter("."+m.name, step(m), p.of.Field(m.index).Type)
			}
		case reflect.Pointer:
			enter("", step{}, p.of.Elem())
		case reflect.Array, reflect.Slice:
			for index := range sampledElements {
				enter("["+strconv.Itoa(index)+"]", step{index: index}, p.of.Elem())
			}
		}
		if kind := p.of.Kind(); kind <= reflect.Float64 || kind == reflect.Slice || kind == reflect.Map || kind == reflect.String {
			numbers = append(numbers, number{tidy(p.name), p.path})
		}
	}
	return numbers
}

// Read gives each number that the state has to see.
func (numbers Numbers[S]) Read(state *S, see func(name string, value int64)) {
	for _, n := range numbers {
		v := views{reflect.ValueOf(state).Elem()}
		for _, s := range n.path {
			v = v.at(s)
		}
		switch value := v[stateA]; {
		case !value.IsValid():
		case value.CanInt():
			see(n.name, value.Int())
		case value.CanUint():
			see(n.name, int64(min(value.Uint(), 1<<62)))
		case value.CanFloat():
			if number := value.Float(); math.Abs(number) < 1<<62 {
				see(n.name, int64(number))
			}
		case value.Kind() != reflect.Bool:
			see(n.name, int64(value.Len()))
		case value.Bool():
			see(n.name, 1)
		}
	}
}
