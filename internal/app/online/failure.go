package online

import (
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/fight"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/rooms"
)

// explain says what happened and what to do, with a button for each thing that would help.
func (r *room) explain(why *failure.Failure) {
	sh := r.shell
	items := append(r.remedies(why, sh.Pop), menu.Item{Label: "Back", Do: sh.Pop})
	d := sh.NewDialog(why.Title(), strings.TrimSpace(shell.Sentence(why)+"\n"+why.Advice()), items...)
	// It may come up in the middle of a fight, with buttons still being mashed.
	d.Accent, d.DeafUntil = paint.Coral, sh.Seconds+fight.SettleSeconds
	sh.Mixer.Play(audio.Refuse)
	sh.Push(d)
}

// remedies returns the failure's actions that suit how the room was entered.
// Each first calls dismiss, to close what offered it.
func (r *room) remedies(why *failure.Failure, dismiss func()) (items []menu.Item) {
	actions := why.Actions()
	if r.way != byInvite && len(actions) > 0 {
		actions = slices.Concat([]failure.Action{failure.TryAgain}, actions)
	}
	for _, action := range actions {
		label, do := r.remedy(action, why)
		if do == nil || slices.ContainsFunc(items, func(item menu.Item) bool { return item.Label == label }) {
			continue
		}
		items = append(items, menu.Item{Label: label, Do: func() {
			dismiss()
			do()
		}})
	}
	return items
}

// remedy returns a nil function for an action that makes no sense here.
func (r *room) remedy(action failure.Action, why *failure.Failure) (label string, do func()) {
	g, host := r.screens, r.way == byInvite && r.hosting()
	guest := r.way == byInvite && !r.hosting()
	switch {
	case action == failure.TryAgain, action == failure.Watch && r.watch, action == failure.Host && host:
		return r.again(why)
	case action == failure.Watch && guest:
		return "Watch", func() { g.join(r.invite, true) }
	case action == failure.Host && !g.CannotHost:
		return "Host a room", func() {
			g.Shell.ToTitle()
			g.HostDuel()
		}
	case action == failure.OtherInvite && guest:
		return "Use another invite", g.backToInvite
	}
	return "", nil
}

// again is the way in that was used before.
func (r *room) again(why *failure.Failure) (label string, do func()) {
	g := r.screens
	switch {
	case r.way == byQueue && r.party.Invite() != "":
		return "Find another match", g.quickMatch
	case r.way == byQueue:
		return "Try again", g.quickMatch
	case r.way == byCode && r.hosting():
		return "Make a new offer", g.makeOffer
	case r.way == byCode:
		return "Answer a new offer", g.askOffer
	case !r.hosting() && why.Cause == failure.MatchOver:
		return "Go back to the room", func() { g.join(r.invite, r.watch) }
	case !r.hosting():
		return "Try again", func() { g.join(r.invite, r.watch) }
	case r.party.Invite() == "":
		return "Try again", func() { g.hostSoon(r.where, r.couch...) }
	}
	where := r.where
	// A server that restarts forgets its rooms, so the invite that was sent can be made good again.
	if invite, err := rooms.ParseInvite(r.party.Invite()); err == nil && why.Cause == failure.ServerStopping {
		where.Code = invite.Code
	}
	return "Open the room again", func() { g.hostSoon(where, r.couch...) }
}
