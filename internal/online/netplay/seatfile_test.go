//go:build !js

package netplay

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/text/newer"
)

func seatIn(t *testing.T, dir string) *SavedSeat {
	t.Helper()
	seat, err := FindSeat(dir)
	if err != nil {
		t.Fatal(err)
	}
	return seat
}

// leaveSeat writes a seat's file as a game that has just crashed would, in virtual time too.
func leaveSeat(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.WriteFile(path, []byte(text), 0o600), os.Chtimes(path, time.Time{}, time.Now())); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestASeatOfALaterReleaseIsNamedAndLeftAlone(t *testing.T) {
	play(t, clean, func(s *scene) {
		const text = `{"timeout":"15s","version":2}`
		dir := t.TempDir()
		later := leaveSeat(t, dir, "later.json", text)
		leaveSeat(t, dir, "damaged.json", `{"vers`)
		seat, err := FindSeat(dir)
		if seat != nil || !errors.Is(err, newer.Err) || !strings.Contains(err.Error(), later) {
			t.Fatalf("found %+v, %v", seat, err)
		}

		var hostSaid, guestSaid strings.Builder
		host := s.host(Options{SeatDir: dir, Progress: &hostSaid}, 2)
		s.reach(party.Selecting, host, s.join(Options{SeatDir: dir, Progress: &guestSaid}, host.Invite()))
		if !strings.Contains(hostSaid.String(), err.Error()) || !strings.Contains(guestSaid.String(), err.Error()) {
			t.Errorf("the host said %q, and the guest %q", &hostSaid, &guestSaid)
		}

		// Once nobody can be waiting, it is not worth a word at every start.
		s.wait(20 * time.Second)
		seatIn(t, dir)
		if kept, err := os.ReadFile(later); err != nil || string(kept) != text {
			t.Errorf("the file is now %q, %v", kept, err)
		}
		if _, err := os.Stat(filepath.Join(dir, "damaged.json")); err == nil {
			t.Error("the damaged file is still there")
		}
	})
}

func TestASeatThatIsStillWaitedForIsFoundBeforeALateOne(t *testing.T) {
	play(t, clean, func(s *scene) {
		seatFor := func(token string) string {
			return fmt.Sprintf(`{"version":1,"token":%q,"timeout":%d,"playing":true}`, token, 15*time.Second)
		}
		dir := t.TempDir()
		leaveSeat(t, dir, "a.json", seatFor("late"))
		s.wait(20 * time.Second)
		if seat := seatIn(s.T, dir); seat == nil || !seat.Late {
			s.Fatalf("with only a late seat, found %+v", seat)
		}
		leaveSeat(t, dir, "b.json", seatFor("fresh"))
		if seat := seatIn(s.T, dir); seat == nil || seat.Token != "fresh" || seat.Late {
			s.Errorf("found %+v", seat)
		}
	})
}

func TestV1SeatsOpenWhole(t *testing.T) {
	const invite = "http://192.0.2.7:7791/r/GOLD"
	for name, want := range map[string]SavedSeat{
		"guest.json": {
			Token: "1.GOLD.1.1798224552406.89149805bbbeb30e246210a0c08e6361", Invite: invite,
			Timeout: 45 * time.Second, Match: 2, Recording: "final-2.bsr",
		},
		"host.json": {
			Token: "1.GOLD.0.0.MMBC4WLJDQEUYJFJY7ZCNOZUG3", Invite: invite, Timeout: time.Minute, Match: 1, Recording: "final.bsr",
			Room: &Room{
				Listen: ":7791", PublicIP: "192.0.2.7", Server: "https://example.org/play", Referee: true, Public: true,
				Title: "Zoë's room", Code: "GOLD", Seats: 3, OpenPort: true,
				Format: match.Format{Mode: sim.ModeArena, Bots: []match.CPU{{Level: bot.Hard, Fighter: 2}}, Teams: []uint8{1, 1, 2, 2}, KOs: 7, Seconds: 300},
			},
		},
	} {
		text, err := os.ReadFile(filepath.Join("../../testkit/golden/testdata/v1/seats", name))
		if err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		leaveSeat(t, dir, name, string(text))
		want.Version = 1
		if got := seatIn(t, dir); !reflect.DeepEqual(got, &want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, got, &want)
		}
	}
}
