package party_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/backstep-game/backstep/netp2p"
	"github.com/backstep-game/backstep/party"
	"github.com/backstep-game/backstep/rollback"
)

// rope is a tug of war: where its middle is, and for how long they have pulled.
type rope struct{ Middle, Frames int32 }

type tug struct{}

func (tug) Start(*rope, party.Match) {}
func (tug) Over(r *rope) bool        { return r.Frames == 30 }
func (tug) Copy(dst, src *rope)      { *dst = *src }
func (tug) Checksum(r *rope) uint64  { return uint64(r.Middle)<<32 | uint64(r.Frames) }

func (tug) Step(r *rope, pulls []int8, _ int, _ rollback.Pass) {
	r.Middle += int32(pulls[1]) - int32(pulls[0])
	r.Frames++
}

func (tug) Encode(dst []byte, r *rope) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, r)
	return dst
}

func (tug) Decode(r *rope, data []byte) error {
	_, err := binary.Decode(data, binary.LittleEndian, r)
	return err
}

// A host and a guest, who would be two programs, play one match.
func Example() {
	ctx := context.Background()
	config := party.Config[rope, int8]{Name: "tug", Delay: new(2), Net: netp2p.Config{Listen: "127.0.0.1:0"}}
	host := party.Host(ctx, tug{}, config)
	defer host.Close()
	for host.Phase() == party.Connecting {
		host.Update(time.Now())
		time.Sleep(time.Millisecond)
	}
	guest := party.Join(ctx, tug{}, host.Invite(), config)
	defer guest.Close()

	for host.Phase() < party.Finished || guest.Phase() < party.Finished {
		for p, pull := range map[*party.Party[rope, int8]]int8{host: 1, guest: 3} {
			p.Update(time.Now(), pull)
			if p.Phase() == party.Choosing {
				p.SetReady(true)
			}
		}
		time.Sleep(time.Second / 60)
	}
	fmt.Println(*host.State(), *guest.State())
	// Output: {56 30} {56 30}
}
