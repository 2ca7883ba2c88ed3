//go:build !js

package api

import (
	"context"
	"reflect"
	"testing"

	"github.com/backstep-game/backstep/fuzz"
	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/party"
	"github.com/backstep-game/backstep/record"
	"github.com/backstep-game/backstep/replay"
	"github.com/backstep-game/backstep/rollback"
	"github.com/backstep-game/backstep/signaling"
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
	case reflect.Interface:
		if of == reflect.TypeFor[context.Context]() {
			return reflect.ValueOf(context.Background())
		}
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
	callAll[record.Session[int, uint8]](t)
	callAll[record.Report](t)
	callAll[netp2p.Room](t)
	callAll[netp2p.Link](t)
	callAll[signaling.Server](t)
	callAll[signaling.Conn](t)
	callAll[replay.Replay](t)
	callAll[replay.Writer](t)
	callAll[fuzz.Case[int]](t)
	callAll[fuzz.Failure](t)
	callAll[fuzz.Result](t)
	callAll[sim.State](t)
	callAll[sim.Rules](t)

	_, noRoom := new(netp2p.Room).Poll()
	_, noServer := new(signaling.Server).Connect()
	_, noReplay := replay.Diff(new(replay.Replay), nil)
	for i, err := range []error{noRoom, noServer, noReplay, new(netp2p.Link).Err(), new(record.Session[int, uint8]).Err(), new(replay.Writer).End()} {
		if err == nil {
			t.Errorf("zero value %d gives no error", i)
		}
	}
	var session rollback.Session[int, uint8]
	if session.Err() == nil || !session.Status().Stopped() || session.Receive(0, 1, nil) == nil || new(sim.State).Err() == nil || !new(sim.State).Over() || new(replay.Replay).Verify() == nil {
		t.Error("a zero value does not say that it is one")
	}
}
