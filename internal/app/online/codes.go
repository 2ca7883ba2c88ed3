package online

import (
	"errors"
	"slices"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/online/netplay"
	"github.com/backstep-game/backstep/netp2p"
)

// PublicSTUN is a third party's server. It is contacted only while the player
// has it switched on, which is not remembered from one run to the next.
const PublicSTUN = "stun.cloudflare.com:3478"

// openCodes offers a duel that is set up through a chat, with no server.
func (g *Screens) openCodes() {
	sh := g.Shell
	text := "One of you makes an offer code, and the other answers it with a reply code. Codes hold your addresses.\n\n" +
		"Unless you share a network, you both need STUN, which asks " + g.STUNServer + " for your public address."
	sh.Push(sh.NewDialog("No server", text,
		menu.Item{Label: "Make an offer", Do: g.makeOffer},
		menu.Item{Label: "Answer an offer", Do: g.askOffer},
		menu.Toggle("Public STUN", "", &g.useSTUN)))
}

func (g *Screens) makeOffer() {
	g.enter(entrance{way: byCode}, netplay.HostByCode(g.Shell.Context(), g.codeOptions()))
}

func (g *Screens) askOffer() {
	g.askCode("Paste the offer code that your friend sent you.", "OFFER1-…", g.answerOffer)
}

func (g *Screens) codeOptions() netplay.Options {
	options := g.onlineOptions()
	if g.useSTUN {
		options.ICEServers = append(slices.Clip(options.ICEServers), "stun:"+g.STUNServer)
	}
	return options
}

func (g *Screens) askCode(ask, blank string, take func(string) error) {
	g.Shell.Ask(&shell.Entry{Title: "Code", Question: ask, Blank: blank, Field: menu.Field{Limit: maxInvite}, Verbs: []shell.Verb{{Label: "Connect", Do: take}}})
}

func (g *Screens) answerOffer(offer string) error {
	if !netp2p.IsOffer(offer) {
		return errors.New("that is not an offer code, which starts with OFFER1")
	}
	g.enter(entrance{way: byCode, invite: offer}, netplay.JoinByCode(g.Shell.Context(), g.codeOptions(), offer))
	return nil
}

func (r *room) askReply() {
	r.screens.askCode("Paste the reply code that your friend sent back.", "REPLY1-…", func(reply string) error {
		err := r.party.TakeReply(reply)
		if err == nil {
			r.replied = true
			r.shell.Pop()
		}
		return err
	})
}
