//go:build !js

package netplay

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/play/match"
)

func (s *scene) hostGroup(options Options, house evening.Rules) *player {
	house.FirstTo, house.Seats = max(house.FirstTo, 1), 2
	return s.hostRoom(options, Room{Code: "TEST", House: house, Format: match.Format{Rounds: 1, Seconds: 8}})
}

// In the first set the host fights, and feeds fourteen. In the second it only passes the match on.
func TestARoomOfSixteenCostsItsFightersNoStalledTick(t *testing.T) {
	play(t, continent, func(s *scene) {
		named := func(seed uint64) Options {
			options := robot(t, seed, 0)
			options.Name = fmt.Sprint("Bot ", seed)
			return options
		}
		host := s.hostGroup(named(0), evening.Rules{Rotation: evening.RoundRobin, WaitFor: evening.MaxPeople, Sets: 2})
		for seed := range uint64(evening.MaxPeople - 1) {
			s.join(named(seed+1), host.Invite())
		}
		members := slices.Clone(s.players)
		s.reach(party.Playing, host)
		s.wantFailure(s.join(Options{}, host.Invite()), 5*time.Second, "full")
		s.reach(party.Ended, members...)
		fights := 0
		for _, p := range members {
			if p.Failure().Cause != failure.EveningOver || p.Evening().String() != host.Evening().String() || len(p.results) != len(host.results) {
				t.Fatalf("%s ends with %v, %d results and the table %s", p.Self().Name, p.Err(), len(p.results), p.Evening())
			}
			for i, r := range p.results {
				if r.Checksum != host.results[i].Checksum || !r.Decided {
					t.Errorf("%s has %+v, and the host %+v", p.Self().Name, r, host.results[i])
				}
				if !slices.Contains(r.Players, p.Self().Name) {
					continue
				}
				if fights++; r.StalledTicks > 0 || r.Route != "direct" || r.RTTMillis > 220 {
					t.Errorf("%s fought with %+v", p.Self().Name, r)
				}
			}
		}
		if fights < 4 || slices.Contains(host.results[len(host.results)-1].Players, host.Self().Name) {
			t.Errorf("%d fought, in %+v", fights, host.results)
		}
	})
}

func TestAGuestPlaysWithTheHostsModsOnlyIfItTakesThem(t *testing.T) {
	folder := t.TempDir()
	if _, err := content.Export(folder); err != nil {
		t.Fatal(err)
	}
	rook, _ := os.ReadFile(filepath.Join(folder, "rook.toml"))
	mods := content.Mods{{Path: "kit.toml", Data: bytes.Replace(rook, []byte(`fighter = "rook"`), []byte(`fighter = "kit"`), 1)}}
	modded, err := mods.Rules()
	if err != nil {
		t.Fatal(err)
	}
	play(t, continent, func(s *scene) {
		hosts, guests := robot(t, 1, 120), robot(t, 2, 0)
		hosts.Rules, hosts.Mods, guests.TakesMods, guests.FighterID = modded, mods.Pack(), true, "KIT"
		hosts.Bot = nil // which would give up on the first guest
		host := s.host(hosts, 2)
		s.wantFailure(s.join(Options{}, host.Invite()), 10*time.Second, `you lack fighter "kit"`)
		s.wait(3 * time.Second)
		guest := s.join(guests, host.Invite())
		s.reach(party.Selecting, host)
		host.SetReady(true)
		s.playOver(time.Minute, host, guest)
		wantAgreed(t, host, guest)
		if fighter := host.Match().Setup().Players[1].Character; modded.Characters[fighter].ID != "kit" || !bytes.Equal(guest.Mods(), hosts.Mods) || host.Mods() != nil {
			t.Errorf("the guest played fighter %d", fighter)
		}
	})
	play(t, lan, func(s *scene) {
		broken := content.Mods{{Path: "../\x1b[2Jkit.toml", Data: []byte("format = 1\nfighter = 7")}}
		host := s.host(Options{Options: match.Options{Rules: modded}, Mods: broken.Pack()}, 2)
		s.wantFailure(s.join(Options{TakesMods: true}, host.Invite()), 10*time.Second, "cannot be used: 1-_2jkit.toml:2")
	})
}

func TestTalkIsPlainAndLimited(t *testing.T) {
	play(t, lan, func(s *scene) {
		host, guest := s.duel(Options{}, Options{Name: "Bo"})
		sent := 0
		for range 20 {
			if guest.Say("\x1b[31mgood\ngame" + strings.Repeat("!", 200)) {
				sent++
			}
		}
		s.wait(time.Second)
		heard := slices.DeleteFunc(host.notices, func(n party.Notice) bool { return n.Kind != party.Said })
		if want := "[31mgood game" + strings.Repeat("!", protocol.MaxTalk-13); sent != 4 || len(heard) != sent || heard[0].Text != want || heard[0].From.Name != "Bo" {
			t.Errorf("%d were sent, and the host heard %+v", sent, heard)
		}
	})
}

func TestAHostWhoReturnsWhileTheirSuccessorReloadsStillJoinsTheGroup(t *testing.T) {
	play(t, clean, func(s *scene) {
		_, server := s.serve()
		house := evening.Rules{Rotation: evening.RoundRobin, FirstTo: 1, Seats: 2, WaitFor: 4}
		first := s.hostRoom(Options{SeatDir: t.TempDir()}, Room{Server: server, House: house})
		second := s.join(Options{SeatDir: t.TempDir()}, first.Invite())
		s.wait(time.Second)
		third := s.join(Options{}, first.Invite())
		s.wait(5 * time.Second)
		s.crash(first)
		s.until("a new host", time.Minute, func() bool { return strings.Contains(fmt.Sprint(third.Log()), "is the host now") })
		s.wait(time.Second)
		s.crash(second)
		first = s.restart(first)
		s.wait(2 * time.Second)
		second = s.restart(second)
		s.wait(10 * time.Second)
		for _, p := range []*player{first, second, third} {
			if p.Invite() != third.Invite() || p.Phase() == party.Ended || len(p.Members()) != 3 {
				t.Errorf("one is %v at %s, with the log %v", p.Phase(), p.Invite(), p.Log())
			}
		}
	})
}
