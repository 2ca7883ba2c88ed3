//go:build !js

package netplay

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/online/party"
	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/play/match"
)

const (
	youUpdate  = "has a newer version of Backstep"
	theyUpdate = "has an older version of Backstep"
)

// laterReleases each raise one version.
var laterReleases = map[string]func(*protocol.Versions){
	"protocol": func(v *protocol.Versions) { v.Protocol++ },
	"rollback": func(v *protocol.Versions) { v.Rollback++ },
	"sim":      func(v *protocol.Versions) { v.Sim++ },
	"edition":  func(v *protocol.Versions) { v.Edition++ },
}

func TestBothSidesAreToldWhoShouldUpdate(t *testing.T) {
	for name, raise := range laterReleases {
		for newer := range 2 {
			t.Run(fmt.Sprint(name, " of slot ", newer), func(t *testing.T) {
				play(t, continent, func(s *scene) {
					later := ourVersions
					raise(&later)
					for slot := range 2 {
						options, change := robot(t, uint64(slot), 0), func(*protocol.Versions) {}
						if slot == newer {
							// A later release's content differs too, which is beside the point.
							options.Rules, change = modded, raise
						}
						pretend(change, func() *player {
							if slot == 0 {
								return s.host(options, 2)
							}
							return s.join(options, s.players[0].Invite())
						})
					}
					who, errs := []string{"the host", "player 2"}, s.runAll()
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
		watcher := pretend(laterReleases["protocol"], func() *player { return s.spectate(host) })
		s.wantFailure(watcher, 5*time.Second, "the host "+theyUpdate)
		s.wait(time.Second)
		if log := fmt.Sprint(host.Log()); !strings.Contains(log, "a spectator "+youUpdate) || host.Phase() != party.Selecting {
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
		play(t, lan, func(s *scene) {
			host := s.host(Options{}, 2)
			guest := s.join(Options{}, host.Invite())
			s.seated(guest)
			guest.frozen = true
			s.until("the link", 5*time.Second, func() bool { link, _ := guest.runner.Room().Poll(); return link != nil })
			guest.say(t, 0, []byte(text))
			s.wantNews(host, time.Second, want)
		})
	}
}

// novelty is what a later release with the same versions might send.
var novelty = []byte(`{"emote":{"face":"` + strings.Repeat("grin", 70) + `"}}`)

func TestMessagesAndFieldsOfALaterReleaseAreSkipped(t *testing.T) {
	play(t, clean, func(s *scene) {
		host, guest := s.duel(Options{Options: match.Options{Frames: 120}}, Options{})
		watcher := s.spectate(host)
		s.until("the spectator", 5*time.Second, func() bool { return host.Watchers() == 1 })
		chatter := func() {
			for _, p := range s.players {
				for place := range p.network.links {
					p.say(t, place, novelty)
				}
			}
		}
		chatter()
		linked := host.Members()[1].Selection.Linked
		guest.say(t, 0, fmt.Appendf(nil, `{"selection":{"picks":2,"costume":3,"selecting":true,"ready":true,"linked":[%d]},"at":9}`, linked[0]))
		host.SetReady(true)
		s.reachFrame(30, watcher)
		chatter()
		s.reach(party.Finished, s.players...)
		if wantAgreed(t, s.players...); host.Match().Setup().Players[1].Character != 2 {
			t.Errorf("they played %+v", host.Match().Setup())
		}
	})
}

func TestMismatchSaysWhatDiffers(t *testing.T) {
	for want, change := range map[string]func(*sim.Rules){
		`: `:                        func(r *sim.Rules) { r.Characters[0].Look = "another coat" },
		`: stage "harbour" differs`: func(r *sim.Rules) { r.Stages[1].HalfWidth++ },
		`: they lack fighter "rook", you lack fighter "crow"`:       func(r *sim.Rules) { r.Characters[0].ID = "crow" },
		`the tuning or the order of the fighters or stages differs`: func(r *sim.Rules) { r.Tuning.Buffer++ },
		`"halo", and 8 more`: func(r *sim.Rules) { r.Characters, r.Stages = nil, nil },
	} {
		if got := ": " + new(describe(builtin)).Differences(encode(new(describe(edited(change))))) + "."; !strings.HasSuffix(got, want+".") {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
}

func TestTheLargestRulesetFitsInAHello(t *testing.T) {
	largest := describe(builtin)
	for range 256 {
		p := part{ID: strings.Repeat("x", maxID), Hash: 1 << 63}
		largest.Fighters, largest.Stages = append(largest.Fighters, p), append(largest.Stages, p)
	}
	if _, err := protocol.Decode(protocol.Encode(&protocol.Hello{Versions: ourVersions, Run: 1, Content: encode(&largest)}), ourVersions); err != nil {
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
	hashes := map[int]uint64{1: 0x3587fe2c7024544b, 2: 0x37eeb65708fc4de0}
	if got := builtin.Hash(); got != hashes[edition] {
		t.Errorf("the built-in content has changed: if edition %d has been released, raise it; then give its hash here, %#016x", edition, got)
	}
}
