//go:build !js

package match

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
)

const (
	youUpdate  = "has a newer version of Backstep"
	theyUpdate = "has an older version of Backstep"
)

// laterReleases each raise one version.
var laterReleases = map[string]func(*versions){
	"protocol": func(v *versions) { v.Protocol++ },
	"rollback": func(v *versions) { v.Rollback++ },
	"sim":      func(v *versions) { v.Sim++ },
	"edition":  func(v *versions) { v.Edition++ },
}

func TestBothSidesAreToldWhoShouldUpdate(t *testing.T) {
	for name, raise := range laterReleases {
		for newer := range 2 {
			t.Run(fmt.Sprint(name, " of slot ", newer), func(t *testing.T) {
				play(t, continent, func(s *scene) {
					s.join(robot(t, 2, 0), s.host(robot(t, 1, 0), 2).Invite())
					// A later release's content differs too, which is beside the point.
					raise(&s.players[newer].hello.Versions)
					s.players[newer].hello.Ruleset = describe(modded)
					who, errs := []string{"the host", "player 2"}, s.runAll()
					later := s.players[newer].hello.Versions
					wantSentence(t, errs[1-newer], fmt.Sprintf("%s %s (%v, and yours is %v), so you need to update", who[newer], youUpdate, later, ourVersions))
					wantSentence(t, errs[newer], fmt.Sprintf("%s %s (%v, and yours is %v), and needs to update", who[1-newer], theyUpdate, ourVersions, later))
				})
			})
		}
	}
}

func TestASpectatorOfALaterReleaseIsTurnedAway(t *testing.T) {
	play(t, clean, func(s *scene) {
		host, _ := s.duel(Options{}, Options{})
		watcher := s.spectate(host)
		watcher.hello.Versions.Protocol++
		s.wantFailure(watcher, 5*time.Second, "the host "+theyUpdate)
		s.wait(time.Second)
		if log := fmt.Sprint(host.Log().Lines()); !strings.Contains(log, "a spectator "+youUpdate) || host.Phase() != Selecting {
			t.Errorf("the host is %v, with the log %s", host.Phase(), log)
		}
	})
}

func TestAnotherReleaseIsNamedWhateverItsHelloHolds(t *testing.T) {
	const later = `"versions":{"protocol":99,"rollback":98,"sim":97,"edition":96,"more":1}`
	for text, want := range map[string]string{
		`{"hello":{"name":{"first":"A"},"ruleset":7,` + later + `,"new":1}}`:      youUpdate + " (99.98.97.96,",
		`{"ping":"x","wave":{},"hello":{"format":{"mode":"golf"},` + later + `}}`: youUpdate,
		`{"hello":{"versions":{"protocol":99}}}`:                                  "you both need the latest release",
	} {
		m, err := decode([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(ourHello(builtin).mismatch(m.Hello, "the host")); !strings.Contains(got, want) {
			t.Errorf("%s gave %q", text, got)
		}
	}
}

// sayMore sends what a later release with the same versions might.
func sayMore(t *testing.T, to *peer) {
	if err := to.link.SendReliable([]byte(`{"emote":{"face":"grin"}}`)); err != nil {
		t.Fatal(err)
	}
}

func TestMessagesAndFieldsOfALaterReleaseAreSkipped(t *testing.T) {
	play(t, clean, func(s *scene) {
		host, guest := s.duel(Options{Frames: 120}, Options{})
		watcher := s.spectate(host)
		s.until("the spectator", 5*time.Second, func() bool { return host.Watchers() == 1 })
		chatter := func() {
			for _, to := range []*peer{host.peers[1], guest.peers[0], watcher.watch.host, {link: host.gallery.watchers[0].link}} {
				sayMore(t, to)
			}
		}
		chatter()
		if err := guest.peers[0].link.SendReliable([]byte(`{"wish":{"fighter":2,"costume":3,"selecting":true,"ready":true},"at":9}`)); err != nil {
			t.Fatal(err)
		}
		host.SetReady(true)
		s.reachFrame(30, watcher)
		chatter()
		s.reach(Finished, s.players...)
		if wantAgreed(t, s.players...); host.Match().Setup().Players[1].Character != 2 {
			t.Errorf("they played %+v", host.Match().Setup())
		}
	})
}

func TestMismatchSaysWhatDiffers(t *testing.T) {
	for want, change := range map[string]func(*sim.Rules){
		`<nil>`:                     func(r *sim.Rules) { r.Characters[0].Look = "another coat" },
		`: stage "harbour" differs`: func(r *sim.Rules) { r.Stages[1].HalfWidth++ },
		`: they lack fighter "rook", you lack fighter "crow"`:       func(r *sim.Rules) { r.Characters[0].ID = "crow" },
		`the tuning or the order of the fighters or stages differs`: func(r *sim.Rules) { r.Tuning.Buffer++ },
		`"halo", and 6 more`: func(r *sim.Rules) { r.Characters, r.Stages = nil, nil },
	} {
		if got := fmt.Sprint(ourHello(builtin).mismatch(ourHello(edited(change)), "Bo")); !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
}

func TestTheLargestRulesetFitsInAHello(t *testing.T) {
	h := ourHello(builtin)
	for range 256 {
		p := part{ID: strings.Repeat("x", maxID), Hash: 1 << 63}
		h.Ruleset.Fighters, h.Ruleset.Stages = append(h.Ruleset.Fighters, p), append(h.Ruleset.Stages, p)
	}
	if _, err := decode((&message{Hello: h}).encode()); err != nil {
		t.Error(err)
	}
}

var modded = edited(func(r *sim.Rules) {
	r.Characters[1].Health++
	r.Stages = r.Stages[:2]
})

func TestOtherContentEndsTwoBots(t *testing.T) {
	play(t, continent, func(s *scene) {
		b := robot(t, 2, 0)
		b.Rules = modded
		_, _, hostErr, guestErr := s.runBoth(s.Context(), robot(t, 1, 0), b)
		wantSentence(t, hostErr, `player 2 has different game content: fighter "vesper" differs, they lack stage "shrine"`)
		wantSentence(t, guestErr, `the host has different game content: fighter "vesper" differs, you lack stage "shrine"`)
	})
}

// A game can only say who should update if a release that changes the built-in
// content also raises the edition.
func TestTheEditionFollowsTheBuiltInContent(t *testing.T) {
	hashes := map[int]uint64{1: 0x3587fe2c7024544b}
	if got := builtin.Hash(); got != hashes[edition] {
		t.Errorf("the built-in content has changed: if edition %d has been released, raise it; then give its hash here, %#016x", edition, got)
	}
}
