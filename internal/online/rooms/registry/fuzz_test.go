package registry_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/online/rooms"
	"github.com/backstep-game/backstep/internal/online/rooms/registry"
)

// play runs a script. The first byte of each line picks one of six connections or
// the latest referee, and the rest is its message. A line that is no message hangs
// up, and lets a second pass. It returns all that the server sent.
func play(t *testing.T, script []byte) []registry.Send {
	s := newScene(t, func(c *registry.Config) { c.ConnectionsPerAddress = len(script) + 1 }, relaying(2, 2))
	s.AllowReferees(1)
	var clients [7]*client
	for line := range bytes.Lines(script) {
		i := int(line[0]-'0') % len(clients)
		if i == 6 && len(s.referees) > 0 {
			clients[i] = s.referees[len(s.referees)-1]
		}
		if clients[i] == nil || clients[i].refusal != "" {
			clients[i] = s.connect(home)
		}
		c, before := clients[i], len(s.sent)
		if m, err := rooms.Decode(line[1:]); err == nil {
			c.say(m)
		} else {
			c.drop()
			c.refusal, clients[i] = "hung up", nil
			s.wait(time.Second)
		}
		checkSeats(s, c, s.sent[before:], line)
	}
	for id := range registry.ConnID(len(s.clients)) {
		s.clients[id+1].drop()
	}
	s.wait(time.Hour)
	st := s.Stats()
	if _, timing := s.Registry.Deadline(); timing || st.Rooms+st.PublicRooms+st.RefereedRooms+st.RefereedMatches+st.Waiting+st.Connections+st.Addresses+st.Relays != 0 {
		t.Fatalf("something is left: %+v", st)
	}
	return s.sent
}

func checkSeats(s *scene, sender *client, sent []registry.Send, line []byte) {
	for _, send := range sent {
		if (send.Message.Type == rooms.TypeSignal || send.Message.Type == rooms.TypeRelay) && s.clients[send.To].welcome.Code != sender.welcome.Code {
			s.Fatalf("after %q, %+v went astray", line, send)
		}
	}
	taken := map[string]bool{}
	for _, c := range s.clients {
		if seat := fmt.Sprint(c.welcome.Code, " ", c.welcome.Seat); c.welcome.Code != "" && c.refusal == "" {
			if taken[seat] {
				s.Fatalf("after %q, two connections have %s", line, seat)
			}
			taken[seat] = true
		}
	}
	if st := s.Stats(); st.RefereedMatches > 1 || st.Waiting > st.Rooms {
		s.Fatalf("after %q: %+v", line, st)
	}
}

const secret = "AAAAAAAAAAAAAAAAAAAAAAAAAA"

var lines = []string{
	`{"type":"host","version":1,"code":"TEST","players":3,"instance":"a","token":"1.TEST.0.0.` + secret + `","redial":true,"held":[1],"relays":true}`,
	`{"type":"join","version":1,"code":"TEST","instance":"b","token":"` + rooms.Token{Code: "TEST", Seat: 1, Generation: 5}.SignedBy(secret).String() + `"}`,
	`{"type":"join","version":1,"code":"test","instance":"c","spectate":true}`,
	`{"type":"join","version":1,"code":"TEST","instance":"b","relays":true}`,
	`{"type":"host","version":1,"code":"TEST","players":2,"instance":"a","refereed":true,"public":true,"acks":true,"relays":true}`,
	`{"type":"host","version":1,"players":2,"instance":"a","public":true}`,
	`{"type":"quick","version":1,"instance":"a","acks":true}`,
	`{"type":"quick","version":1,"instance":"b"}`,
	`{"type":"list","version":1}`,
	`{"type":"signal","peer":{"seat":0,"instance":"a"},"data":{"offer":"<>"}}`,
	`{"type":"release","peer":{"seat":1,"instance":"b"}}`,
	`{"type":"release","peer":{"seat":1,"instance":"b"},"keep_token":true}`,
	`{"type":"relay","peer":{"seat":0,"instance":"a"},"bytes":"AQ=="}`,
	`{"type":"relay","peer":{"seat":1,"instance":"b"},"bytes":"AQ==","standby":true}`,
	`{"type":"lock","locked":true}`, `{"type":"lock"}`, `{"type":"ack"}`, `{"type":"ping"}`, `{"type":"leave"}`, ``, ``,
}

func randomScript(seed uint64, length int) (script []byte) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range length {
		script = fmt.Appendf(script, "%d%s\n", random.IntN(7), lines[random.IntN(len(lines))])
	}
	return script
}

func TestTheSameCallsGiveTheSameOutputAndLeaveNothing(t *testing.T) {
	for seed := range uint64(100) {
		if script := randomScript(seed, 120); !reflect.DeepEqual(play(t, script), play(t, script)) {
			t.Fatalf("seed %d played two ways", seed)
		}
	}
}

func FuzzMessages(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(randomScript(seed, 12))
	}
	f.Fuzz(func(t *testing.T, script []byte) { play(t, script) })
}
