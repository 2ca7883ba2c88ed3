package rooms

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAStalledReaderIsSparedStaleInputsAndIsNotHungUpOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := NewOutbox()
		o.PutMessage(Message{Type: TypePing})
		for range 1000 {
			o.PutMessage(Message{Type: TypeRelay, Relayed: Relayed{Bytes: make([]byte, 2000), Perishable: true}})
		}
		time.Sleep(perishAfter)
		o.PutMessage(Message{Type: TypePong})
		for _, want := range []Type{TypePing, TypePong} {
			data, err := o.Take(t.Context())
			if m, _ := Decode(data); err != nil || m.Type != want {
				t.Fatalf("took %q, %v; want %q", m.Type, err, want)
			}
		}
	})
}
