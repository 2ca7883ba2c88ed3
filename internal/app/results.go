package app

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/match"
	"github.com/backstep-game/backstep/internal/render"
)

// settleSeconds is how long the results ignore a fighter's buttons, which may
// still be being mashed.
const settleSeconds = 0.5

// results is the screen after a match. Its default is a rematch.
type results struct {
	overlay
	app              *App
	fight            *fight
	menu             menu.Menu
	since            float64
	winner           int // a slot, or -1
	headline, detail string
	standings        []int // in the arena
	// Only Enter gets through while the screen settles.
	enter input.Navigator
}

func (a *App) newResults(f *fight) *results {
	r := &results{
		app: a, fight: f, since: a.seconds, winner: -1, enter: input.Navigator{Seat: input.MenuKeys},
		menu: menu.Menu{Box: ui.Rect{X: 590, Y: 270, W: 290, H: 38}, Gap: 10, Lean: ui.Lean},
	}
	result, final := f.match.Result(), f.match.Confirmed()
	r.detail = score(final)
	if final.Mode == sim.ModeArena {
		r.standings = standings(final)
		r.menu.Box, r.menu.Gap = ui.Rect{X: 590, Y: 338, W: 290, H: 31}, 9
	}
	switch {
	case result.Desync != nil:
		r.headline, r.detail = "Out of sync", fmt.Sprintf("The games parted at frame %d", result.Desync.Frame)
	case !result.Decided:
		r.headline = "Stopped"
	case final.Winners == 0:
		r.headline = "Draw"
	default:
		r.winner = standings(final)[0]
		if team := winningSide(final, r.winner); team != "" {
			r.headline = team + " wins"
		} else {
			r.headline = f.match.Rules().Characters[final.Fighters[r.winner].Character].Name + " wins"
			r.detail = r.name(r.winner) + "  ·  " + r.detail
		}
	}
	switch {
	case f.room != nil:
		r.menu.Items = r.onlineChoices(f.room)
	case f.bout.choices != nil:
		r.menu.Items = f.bout.choices(f)
	default:
		r.menu.Items = slices.Concat([]menu.Item{{Label: "Rematch", Do: f.again}}, f.reselect())
		if result.Recording != "" {
			r.menu.Items = append(r.menu.Items, menu.Item{Label: "Watch the replay", Do: func() { a.watchOrComplain(result.Recording) }})
		}
		r.menu.Items = append(r.menu.Items, menu.Item{Label: "Title screen", Do: a.toTitle})
	}
	if result.WatchURL != "" {
		r.menu.Items = slices.Insert(r.menu.Items, len(r.menu.Items)-1, menu.Item{
			Label: "Copy replay link", Help: "Anyone who has it can watch this match in a browser.", Do: func() { a.copyText("Link", result.WatchURL) },
		})
	}
	if result.Desync != nil {
		r.menu.Items = slices.Insert(r.menu.Items, len(r.menu.Items)-1, menu.Item{Label: "Read the report", Do: a.openConsole})
	}
	return r
}

func (r *results) name(slot int) string {
	return cmp.Or(r.fight.view.frame.Names[slot], playerLabel(slot))
}

func (r *results) onlineChoices(room *room) []menu.Item {
	alone := func() bool { return room.party.Phase() == match.Ended }
	leave := menu.Item{Label: "Leave", Do: r.app.toTitle}
	if room.party.Spectating() {
		return []menu.Item{{Label: "Keep watching", Disabled: alone, Do: func() {}}, leave}
	}
	return []menu.Item{
		{Label: "Rematch", Disabled: alone, Do: func() { room.party.SetReady(true) }},
		{Label: "Change fighters", Disabled: alone, Do: room.party.BackToSelect},
		leave,
	}
}

func (r *results) update() {
	a := r.app
	if a.seconds < r.since+settleSeconds {
		a.said = r.enter.Commands(&a.devices, &a.settings.Value.Bindings, a.elapsed, false)
	}
	last := len(r.menu.Items) - 1
	if room := r.fight.room; room != nil {
		if a.said.Has(input.Back) {
			room.party.SetReady(false)
		}
		if d := r.menu.Focused().Disabled; d != nil && d() {
			r.menu.At = last
			return
		}
	}
	// Not Back, which is also an attack: Heavy and then Light would leave.
	if a.said.Has(input.Pause) {
		r.menu.At = last
	}
	a.work(&r.menu)
}

// drawFighters shows the winners, or without any the first two face to face.
func (r *results) drawFighters(b *ui.Batch) {
	a, m := r.app, r.fight.match
	draw := func(slot int, pose sim.Fighter, x, zoom float64) {
		character := &m.Rules().Characters[m.Confirmed().Fighters[slot].Character]
		a.art.Fighter(b, character, render.Palette(m.Confirmed(), slot), pose, x, 484, zoom, a.seconds)
	}
	if winners := bits.OnesCount8(uint8(m.Confirmed().Winners)); r.winner >= 0 && winners == 1 {
		draw(r.winner, a.cheer(r.since), 240, 1.8)
		return
	} else if r.winner >= 0 {
		for place, slot := range slices.Backward(r.standings[:winners]) {
			draw(slot, a.cheer(r.since), 30+440*(float64(place)+0.5)/float64(winners), 1.35)
		}
		return
	}
	draw(0, sim.Fighter{Facing: 1}, 140, 1.25)
	draw(1, sim.Fighter{Facing: -1}, 390, 1.25)
}

// cheer is the pose of a fighter who began to celebrate at some moment.
func (a *App) cheer(since float64) sim.Fighter {
	return sim.Fighter{Action: sim.Victory, Frame: uint16(min(1+(a.seconds-since)*sim.FrameRate, math.MaxUint16))}
}

func (r *results) draw(b *ui.Batch) {
	a, colour := r.app, paint.Violet
	if r.winner >= 0 {
		colour = sideColour(r.winner, r.fight.match.Setup().Players[r.winner].Team)
	}
	in := a.ease(r.since, 0.35)
	b.Opacity = in
	b.Backdrop(a.seconds)
	b.Opacity = 1
	saved := b.Push(ui.At(-600*(1-in), 0))
	b.Rays(paint.Pt{X: 250, Y: 290}, 1000, 14, a.seconds*0.15, colour.Fade(0.3))
	r.drawFighters(b)
	b.Pop(saved)

	saved = b.Push(ui.At(600*(1-in), 0))
	banner, newsY := ui.Rect{X: 470, Y: 112, W: 560, H: 104}, 243.0
	if r.standings != nil {
		banner.Y, newsY = 28, 314
		r.drawScoreboard(b, 154)
	}
	b.Slab(banner.Inset(-4), ui.Lean, paint.Ink)
	b.Slab(banner, ui.Lean, colour)
	b.Text(r.headline, 720, banner.Y+38, ui.Style{Face: ui.Display, Size: 62, Align: ui.Centre, Lower: paint.Gold, Fit: 430})
	b.Text(r.detail, 712, banner.Y+84, ui.Style{Face: ui.Bold, Size: 20, Align: ui.Centre, Colour: paint.Ink, Fit: 430})
	if room := r.fight.room; room != nil {
		b.Text(room.rematchNews(), 712, newsY, ui.Style{Face: ui.Bold, Size: 17, Align: ui.Centre, Colour: paint.Gold, Outline: true, Fit: 450})
	}
	r.menu.Draw(b)
	b.Pop(saved)
	a.footer(b).add(upKey, "").add(downKey, "Move").add(acceptKey, "Choose").help(r.menu.Focused().Help)
}
