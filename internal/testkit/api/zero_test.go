package api

import (
	"reflect"
	"testing"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/party"
	"github.com/backstep-game/backstep/record"
	"github.com/backstep-game/backstep/rollback"
	"github.com/backstep-game/backstep/sim"
)

// callAll calls each method of a zero value, on one of its own, with zero values and with ones.
func callAll[T any](t *testing.T) {
	for method := range reflect.TypeFor[*T]().Methods() {
		for n := range 2 {
			args := []reflect.Value{reflect.ValueOf(new(T))}
			for i := 1; i < method.Type.NumIn(); i++ {
				args = append(args, argument(method.Type.In(i), n))
			}
			t.Run(reflect.TypeFor[T]().Name()+"."+method.Name, func(t *testing.T) {
				defer func() {
					if thrown := recover(); thrown != nil {
						t.Error(thrown)
					}
				}()
				if method.Type.IsVariadic() {
					method.Func.CallSlice(args)
				} else {
					method.Func.Call(args)
				}
			})
		}
	}
}

func argument(of reflect.Type, n int) reflect.Value {
	switch of.Kind() {
	case reflect.Slice:
		return reflect.MakeSlice(of, n, n)
	case reflect.Pointer:
		return reflect.New(of.Elem())
	case reflect.Int:
		return reflect.ValueOf(n).Convert(of)
	}
	return reflect.Zero(of)
}

func TestZeroValuesDoNotPanic(t *testing.T) {
	callAll[rollback.Session[int, uint8]](t)
	callAll[rollback.Client[int, uint8]](t)
	callAll[rollback.Referee[int, uint8]](t)
	callAll[rollback.Spectator[int, uint8]](t)
	callAll[rollback.SyncTest[int, uint8]](t)
	callAll[party.Party[int, uint8]](t)
	callAll[record.Recording](t)
	callAll[record.Writer[int, uint8]](t)
	callAll[fuzz.Case[int]](t)
	callAll[sim.State](t)
	callAll[sim.Rules](t)

	var session rollback.Session[int, uint8]
	if session.Err() == nil || !session.Status().Stopped() || session.Receive(0, 1, nil) == nil || new(sim.State).Err() == nil || !new(sim.State).Over() {
		t.Error("a zero value does not say that it is one")
	}
}
