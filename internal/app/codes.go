package app

import (
	"errors"
	"slices"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/netp2p"
)

// publicSTUN is a third party's server. It is contacted only while the player
// has it switched on, which is not remembered from one run to the next.
const publicSTUN = "stun.cloudflare.com:3478"

// openCodes offers a duel that is set up through a chat, with no server.
func (a *App) openCodes() {
	text := "One of you makes an offer code, and the other answers it with a reply code. Codes hold your addresses.\n\n" +
		"Unless you share a network, you both need STUN, which asks " + a.stunServer + " for your public address."
	a.push(a.newDialog("No server", text,
		menu.Item{Label: "Make an offer", Do: func() { a.enterBy(byCode, match.HostByCode(a.ctx, a.codeOptions()), "") }},
		menu.Item{Label: "Answer an offer", Do: func() { a.askCode("Paste the offer code that your friend sent you.", "OFFER1-…", a.answerOffer) }},
		menu.Toggle("Public STUN", "", &a.useSTUN)))
}

func (a *App) codeOptions() match.Options {
	options := a.onlineOptions()
	if a.useSTUN {
		options.ICEServers = append(slices.Clip(options.ICEServers), "stun:"+a.stunServer)
	}
	return options
}

func (a *App) askCode(ask, blank string, take func(string) error) {
	a.push(&entry{app: a, title: "Code", ask: ask, blank: blank, field: menu.Field{Limit: maxInvite}, verbs: []verb{{"Connect", take}}})
}

func (a *App) answerOffer(offer string) error {
	if !netp2p.IsOffer(offer) {
		return errors.New("that is not an offer code, which starts with OFFER1")
	}
	a.enterBy(byCode, match.JoinByCode(a.ctx, a.codeOptions(), offer), offer)
	return nil
}

func (r *room) askReply() {
	r.app.askCode("Paste the reply code that your friend sent back.", "REPLY1-…", func(reply string) error {
		err := r.party.TakeReply(reply)
		if err == nil {
			r.replied = true
			r.app.pop()
		}
		return err
	})
}
