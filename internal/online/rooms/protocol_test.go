//go:build !js

package rooms

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/backstep-game/backstep/internal/online/neterror"
)

// Games and servers of different releases meet, so these names never change.
func TestTheNamesOnTheWire(t *testing.T) {
	const want = `{"type":"host","version":1,"game":"g","code":"CODE","players":2,"spectate":true,"refereed":true,"public":true,` +
		`"title":"t","host_name":"n","rules":"r","rooms":[{"code":"CODE","title":"t","host_name":"n","game":"g","rules":"r",` +
		`"players":2,"seated":1,"spectators":3,"open":true,"refereed":true,"opened_at":"1970-01-01T00:00:00Z"}],` +
		`"token":"k","instance":"i","redial":true,"held":[1],"locked":true,"seat":1,` +
		`"ice_servers":[{"url":"u","username":"a","password":"b"}],` +
		`"peer":{"seat":36,"instance":"j","rejoined":true,"awaits_offer":true,"address":"h:1","new":true,"relays":true},"data":{},` +
		`"refusal":"no-room","cause":"host-gone","acks":true,"keep_token":true,` +
		`"relays":true,"bytes":"AQ==","perishable":true,"standby":true,"passes":true,"hub":2,"secret":"s","meets":[3]}`
	m := Message{
		TypeHost, Version, "g", "CODE", 2, true, true, true, "t", "n", "r",
		[]Listing{{"", "CODE", "t", "n", "g", "r", 2, 1, 3, true, true, time.Unix(0, 0).UTC()}},
		"k", "i", true, []int{1}, true, 1, []ICEServer{{"u", "a", "b"}}, Peer{RefereeSeat, "j", true, true, "h:1", true, true}, []byte("{}"),
		RefuseNoRoom, RefuseHostGone, true, true, true, Relayed{[]byte{1}, true, true}, true, 2, "s", []int{3},
	}
	if read, err := Decode([]byte(want)); string(m.Encode()) != want || !reflect.DeepEqual(read, m) {
		t.Errorf("wrote %s, and read %+v, %v", m.Encode(), read, err)
	}

	types := []Type{
		TypeHost, TypeJoin, TypeQuick, TypeList, TypeRooms, TypeLock, TypeRelease, TypeLeave, TypePing, TypeSignal,
		TypeWelcome, TypeRefuse, TypePeer, TypeLeft, TypePong, TypeAway, TypeCheck, TypeAck,
	}
	if got := fmt.Sprint(types); got != "[host join quick list rooms lock release leave ping signal welcome refuse peer left pong away check ack]" {
		t.Errorf("the types are %s", got)
	}
	unknown := Refusal("from-a-later-release").Error()
	for name := range strings.FieldsSeq(`malformed other-version other-game no-room room-full code-in-use seat-lost seat-taken
		seat-released too-many-guesses too-many-connections too-many-rooms server-full private-server no-referee referee-full
		stopping cut-off requeue too-fast too-large idle host-gone referee-share referee-waiting`) {
		if Refusal(name).Error() == unknown {
			t.Errorf("the refusal %s is not known", name)
		}
	}
}

func TestALaterRefusalIsAlsoOneThatEveryReleaseKnows(t *testing.T) {
	for why, want := range map[Refusal]string{
		RefuseHostGone:       `{"type":"refuse","version":1,"refusal":"no-room","cause":"host-gone"}`,
		RefuseRefereeShare:   `{"type":"refuse","version":1,"refusal":"referee-full","cause":"referee-share"}`,
		RefuseRefereeWaiting: `{"type":"refuse","version":1,"refusal":"referee-full","cause":"referee-waiting"}`,
	} {
		if m := why.Message(); string(m.Encode()) != want || m.Why() != why || !errors.Is(why, m.Refusal.Unwrap()) {
			t.Errorf("%s is sent as %s", string(why), m.Encode())
		}
	}
	if why := (Message{Refusal: RefuseFull, Cause: "from-a-later-release"}).Why(); why != RefuseFull {
		t.Errorf("an unknown cause is read as %s", string(why))
	}
}

func TestSomethingElseAtTheAddress(t *testing.T) {
	socket := func(protocol, answer string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{protocol}}); err == nil {
				_ = ws.Write(r.Context(), websocket.MessageText, []byte(answer))
				_, _, _ = ws.Read(r.Context())
				_ = ws.CloseNow()
			}
		}
	}
	const later = "version 2 of the room protocol and this game version 1, so update your game"
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		kind    error
		words   string
	}{
		"a web site":      {http.NotFound, neterror.ErrNotBackstep, "not a Backstep server"},
		"a chat":          {socket("chat", "hi"), neterror.ErrNotBackstep, "not a Backstep server"},
		"a later welcome": {socket(Subprotocol, `{"type":"welcome","version":2}`), neterror.ErrMismatch, later},
		"a later refusal": {socket(Subprotocol, `{"type":"refuse","version":2,"refusal":"other-version"}`), neterror.ErrMismatch, later},
		"a later shape":   {socket(Subprotocol, `{"rooms":[{"opened_at":"noon"}],"type":7,"version":2}`), neterror.ErrMismatch, later},
		"a new refusal":   {socket(Subprotocol, `{"type":"refuse","version":1,"refusal":"\u001b[2J"}`), neterror.ErrMismatch, "newer release"},
		"a lone proxy":    {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }, neterror.ErrUnreachable, "is down"},
		"a stopping server": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(RefusalHeader, "stopping")
			w.WriteHeader(http.StatusServiceUnavailable)
		}, neterror.ErrServerStopping, "is stopping"},
		"not HTTP": {func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprint(conn, "SSH-2.0-\x1b\r\n")
			_ = conn.Close()
		}, neterror.ErrNotBackstep, "not a Backstep server"},
	} {
		server := httptest.NewServer(c.handler)
		_, err := Join(t.Context(), server.URL+"/r/TEST", Options{})
		if server.Close(); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.words) || strings.ContainsAny(err.Error(), "\x1b\n") {
			t.Errorf("%s: got %q; want %q", name, err, c.words)
		}
	}
}
