package fight

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// SettleSeconds is how long the results ignore a fighter's buttons, which may
// still be being mashed.
const SettleSeconds = 0.5

// Results is the screen after a match. Its default is a rematch.
type Results struct {
	shell.Overlay
	shell            *shell.Shell
	fight            *Screen
	menu             menu.Menu
	since, offeredAt float64
	mashedAt         float64 // the last tap that was ignored
	winner           int     // a slot, or -1
	headline, detail string
	text             []byte
	standings        []int // in a mode of more than two
	// Only Enter, Esc, the arrows and the mouse get through while the screen settles.
	enter input.Navigator
}

func newResults(f *Screen, choices []menu.Item) *Results {
	sh := f.shell
	r := &Results{
		shell: sh, fight: f, since: sh.Seconds, winner: -1, enter: input.Navigator{Seat: input.MenuKeys},
		menu: menu.Menu{Box: ui.Rect{X: 590, Y: 270, W: 290, H: 38}, Gap: 10, Lean: ui.Lean},
	}
	result, final := f.Match.Result(), f.Match.Confirmed()
	r.detail = Score(final)
	if final.Mode.Info().MaxPlayers > 2 {
		r.standings = Standings(final)
		r.menu.Box.Y = 338
	}
	switch {
	case result.Desync != nil:
		r.headline, r.detail = "Out of sync", fmt.Sprintf("The games parted at frame %d", result.Desync.Frame)
	case !result.Decided:
		r.headline = "Stopped"
	case final.Winners == 0:
		r.headline = "Draw"
	default:
		r.winner = Standings(final)[0]
		if team := WinningSide(final, r.winner); team != "" {
			r.headline = team + " wins"
		} else {
			r.headline = strings.Replace(r.name(r.winner)+" wins", "You wins", "You win", 1)
			r.detail = f.Match.Rules().Characters[final.Fighters[r.winner].Character].Name + "  ·  " + r.detail
		}
	}
	r.offer(choices)
	return r
}

// offer makes the menu. The last of the choices stays last.
func (r *Results) offer(choices []menu.Item) {
	sh, result := r.shell, r.fight.Match.Result()
	r.menu.Items, r.menu.At, r.offeredAt = choices, 0, sh.Seconds
	if result.WatchURL != "" {
		r.menu.Items = slices.Insert(r.menu.Items, len(r.menu.Items)-1, menu.Item{
			Label: "Copy replay link", Help: "Anyone who has it can watch this match in a browser.", Do: func() { sh.CopyText("Link", result.WatchURL) },
		})
	}
	if result.Desync != nil {
		r.menu.Items = slices.Insert(r.menu.Items, len(r.menu.Items)-1, menu.Item{Label: "Read the report", Do: sh.OpenConsole})
	}
	pitch := min(48, (500-r.menu.Box.Y)/float64(len(r.menu.Items)))
	r.menu.Box.H, r.menu.Gap = 0.79*pitch, 0.21*pitch
}

// drawSet gives the running score, and says who has taken a set that is over.
func (r *Results) drawSet(b *ui.Batch) {
	set := r.fight.set()
	if set == nil {
		return
	}
	r.text = append(r.text[:0], "Set  "...)
	if winners := set.Winners(); set.Over() && bits.OnesCount8(uint8(winners)) == 1 {
		r.text = append(append(append(r.text[:0], "Set to "...), r.name(bits.TrailingZeros8(uint8(winners)))...), "  "...)
	}
	box := ui.Rect{X: 500, Y: 66, W: 440, H: 34}
	if r.standings != nil {
		box.X, box.Y = 20, 28
	}
	b.Slab(box.Inset(-3), ui.Lean, paint.Ink)
	b.Slab(box, ui.Lean, paint.Night)
	r.text = appendScore(r.text, set)
	b.Bytes(r.text, box.X+box.W/2, box.Y+box.H/2, ui.Style{Face: ui.Bold, Size: 21, Align: ui.Centre, Colour: paint.Gold, Fit: box.W - 30})
}

func (r *Results) name(slot int) string {
	return cmp.Or(r.fight.View.Names[slot], PlayerLabel(slot))
}

func (r *Results) Narrate() string { return r.headline + ". " + r.detail }

func (r *Results) Update() {
	sh := r.shell
	if r.Settling() {
		sh.Said = sh.SaidBy(&r.enter)
	}
	// The menu appears where the buttons were, under a thumb that may still be tapping.
	if sh.Pointer.Finger && sh.Seconds < max(r.offeredAt+3*SettleSeconds, r.mashedAt+SettleSeconds) {
		if sh.Pointer.Click {
			r.mashedAt = sh.Seconds
		}
		sh.Pointer.Click, sh.Pointer.Moved = false, false
	}
	if sh.Said.Has(input.Back) {
		r.fight.owner.Withdraw()
	}
	// Not Back, which is also an attack: Heavy and then Light would leave.
	if sh.Said.Has(input.Pause) {
		if r.menu.At = len(r.menu.Items) - 1; sh.Pointer.Finger { // It has no Enter to follow with.
			sh.Said |= input.Accept
		}
	}
	sh.Work(&r.menu)
}

// drawFighters shows the winners, or without any the first two face to face.
func (r *Results) drawFighters(b *ui.Batch) {
	sh, m := r.shell, r.fight.Match
	draw := func(slot int, pose sim.Fighter, x, zoom float64) {
		character := &m.Rules().Characters[m.Confirmed().Fighters[slot].Character]
		sh.Art.Fighter(b, character, r.fight.View.Palette(m.Confirmed(), slot), pose, x, 484, zoom, sh.Seconds)
	}
	if winners := bits.OnesCount8(uint8(m.Confirmed().Winners)); r.winner >= 0 && winners == 1 {
		draw(r.winner, Cheer(sh.Seconds-r.since), 240, 1.8)
		return
	} else if r.winner >= 0 {
		for place, slot := range slices.Backward(r.standings[:winners]) {
			draw(slot, Cheer(sh.Seconds-r.since), 30+440*(float64(place)+0.5)/float64(winners), 1.35)
		}
		return
	}
	draw(0, sim.Fighter{Facing: 1}, 140, 1.25)
	draw(1, sim.Fighter{Facing: -1}, 390, 1.25)
}

// Onward is what the next match is called, in a set or with none.
func Onward(set *evening.Set) string {
	if set != nil && set.FirstTo > 1 && !set.Over() {
		return "Next match"
	}
	return "Rematch"
}

// Cheer is the pose of a fighter who has celebrated for some seconds.
func Cheer(seconds float64) sim.Fighter {
	return sim.Fighter{Action: sim.Victory, Frame: uint16(min(1+seconds*sim.FrameRate, math.MaxUint16))}
}

func (r *Results) Draw(b *ui.Batch) {
	sh, colour := r.shell, paint.Violet
	if r.winner >= 0 {
		colour = SideColour(r.winner, r.fight.Match.Setup().Players[r.winner].Team)
	}
	in := sh.Ease(r.since, 0.35)
	b.Opacity = in
	b.Backdrop(sh.Seconds)
	b.Opacity = 1
	saved := b.Push(ui.At(-600*(1-in), 0))
	b.Rays(paint.Pt{X: 250, Y: 290}, 1000, 14, sh.Seconds*0.15, colour.Fade(0.3))
	r.drawFighters(b)
	b.Pop(saved)

	saved = b.Push(ui.At(600*(1-in), 0))
	banner, newsY := ui.Rect{X: 470, Y: 112, W: 560, H: 104}, 243.0
	if r.standings != nil {
		banner.Y, newsY = 28, 314
		r.drawScoreboard(b, 154)
	}
	r.drawSet(b)
	b.Slab(banner.Inset(-4), ui.Lean, paint.Ink)
	b.Slab(banner, ui.Lean, colour)
	b.Text(r.headline, 720, banner.Y+38, ui.Style{Face: ui.Display, Size: 62, Align: ui.Centre, Lower: paint.Gold, Fit: 430})
	b.Text(r.detail, 712, banner.Y+84, ui.Style{Face: ui.Bold, Size: 20, Align: ui.Centre, Colour: paint.Ink, Fit: 430})
	if news := r.fight.owner.News(); news != "" {
		b.Text(news, 712, newsY, ui.Style{Face: ui.Bold, Size: 17, Align: ui.Centre, Colour: paint.Gold, Outline: true, Fit: 450})
	}
	r.menu.Draw(b)
	b.Pop(saved)
	sh.Footer(b).Pair(shell.UpKey, shell.DownKey, "Move").Add(shell.AcceptKey, "Choose").Help(r.menu.Focused().Help)
}

// Settling reports whether the screen still ignores a fighter's buttons.
func (r *Results) Settling() bool { return r.shell.Seconds < r.offeredAt+SettleSeconds }
