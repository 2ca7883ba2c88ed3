package party

import (
	"golang.org/x/time/rate"

	"github.com/backstep-game/backstep/internal/online/protocol"
	"github.com/backstep-game/backstep/internal/text/plaintext"
)

// A player may say talkBurst lines at once, and then one every two seconds. A hub
// allows a little more, since lines bunch up on the way.
const talkBurst, talkPerSecond = 4, 0.5

func newTalkLimit() *rate.Limiter { return rate.NewLimiter(talkPerSecond, talkBurst) }

// Say sends a line to everyone in the room, and reports whether it was soon enough
// after the last. It comes back as a notice.
func (p *Party) Say(text string) bool {
	if text = plaintext.Clean(text, protocol.MaxTalk); text == "" || p.role&asPlayer == 0 || p.phase == Ended {
		return true
	}
	if !p.talk.AllowN(p.now, 1) {
		return false
	}
	p.side.say(text)
	return true
}

func (f *follower) say(text string) { f.tell(&protocol.Talk{Text: text}) }
func (h *hub) say(text string)      { h.passOn(h.party.self, text) }

// hearTalk drops a line that comes too soon.
func (h *hub) hearTalk(from *conn, talk *protocol.Talk) {
	if from.talk == nil {
		from.talk = rate.NewLimiter(talkPerSecond, 2*talkBurst)
	}
	if talk.Text != "" && from.talk.AllowN(h.party.now, 1) {
		h.passOn(from.person, talk.Text)
	}
}

func (h *hub) passOn(from protocol.Person, text string) {
	if m := h.party.roster.find(from); m != nil {
		h.tellAll(&protocol.Talk{From: m.Person, Text: text})
		h.party.notify(Notice{Kind: Said, Text: text, From: m.Person})
	}
}
