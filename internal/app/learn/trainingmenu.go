package learn

import (
	"fmt"
	"slices"
	"time"

	"github.com/backstep-game/backstep/internal/app/audio"
	"github.com/backstep-game/backstep/internal/app/input"
	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/settingsmenu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/play/training"
	"github.com/backstep-game/backstep/rollback"
)

var (
	trainingPages = [...]string{"Dummy", "Tape", "Drill", "Show", "Lag", "Game"}
	trainingCard  = ui.Rect{X: 170, Y: 76, W: 620, H: 404}
)

// trainingMenu is training's options, on pages. The menu's first item is the
// row of tabs, so that a pad with nothing but a cross can turn the page.
type trainingMenu struct {
	shell.Overlay
	*trainingPrefs
	shell    *shell.Shell
	owner    *Training
	practice *training.Practice
	menu     menu.Menu
}

func onlyIf(item menu.Item, so func() bool) menu.Item {
	item.Disabled = func() bool { return !so() }
	return item
}

func (t *Training) openMenu() {
	t.shell.Mixer.Play(audio.Back)
	m := &trainingMenu{trainingPrefs: t.trainingPrefs, shell: t.shell, owner: t, practice: t.Practice}
	m.turn(t.page)
	t.shell.Push(m)
}

func (m *trainingMenu) turn(page int) {
	m.page = menu.Wrap(page, len(trainingPages))
	items := [...]func() []menu.Item{m.dummyItems, m.tapeItems, m.drillItems, m.showItems, m.lagItems, m.gameItems}[m.page]()
	tabs := menu.Item{Label: trainingPages[m.page] + " page", Help: "Left and right turn the page."}
	m.menu = menu.Menu{
		Items: slices.Insert(items, 0, tabs), Gap: 8,
		Box: ui.Rect{X: trainingCard.X + 34, Y: trainingCard.Y + 30, W: trainingCard.W - 68, H: 30},
	}
}

func (m *trainingMenu) dummyItems() []menu.Item {
	o := &m.options.Dummy
	obeys := func() bool { return o.Conduct < training.EasyCPU }
	return []menu.Item{
		menu.Choose("The dummy", "What it does when left alone. The CPU takes no other orders.", &o.Conduct, training.ConductNames),
		onlyIf(menu.Choose("Blocks", "After first hit shows whether a combo is a true one.", &o.Block, training.BlockNames), obeys),
		onlyIf(menu.Choose("Breaks throws", "A command throw cannot be broken.", &o.Break, training.BreakNames), obeys),
		onlyIf(menu.Choose("Reversal", "What it does on the first frame that it can.", &o.Reversal, m.practice.Reversals()), obeys),
		onlyIf(menu.Choose("Reverses", "When it makes that reversal.", &o.Occasion, training.OccasionNames), func() bool { return obeys() && o.Reversal != 0 }),
		{Label: "Resume", Do: m.shell.Pop},
		{Label: "Leave training", Do: func() { m.shell.Leave(m.owner) }},
	}
}

func (m *trainingMenu) tapeItems() []menu.Item {
	o, tapes := &m.options.Dummy, &m.practice.Tapes
	var names []string
	recorded := false
	for tape := range training.TapeCount {
		name := fmt.Sprintf("%d: empty", tape+1)
		if frames := len(tapes.Tape(tape)); frames > 0 {
			name, recorded = fmt.Sprintf("%d: %.1f s", tape+1, float64(frames)/sim.FrameRate), true
		}
		names = append(names, name)
	}
	return []menu.Item{
		menu.Choose("Tape", "The one to record on and to play.", &o.Tape, names),
		menu.Toggle("Shuffle", "Plays any recorded tape, so that you have to react.", &o.Shuffle),
		{Label: "Record", Help: "You play the dummy, for up to ten seconds.", Do: m.shell.Instead(m.owner.record)},
		onlyIf(menu.Item{Label: "Play", Help: "Over and over, from either side.", Do: func() {
			o.Conduct = training.Playback
			m.shell.Pop()
		}}, func() bool { return o.Shuffle && recorded || len(tapes.Tape(o.Tape)) > 0 }),
	}
}

func (m *trainingMenu) drillItems() []menu.Item {
	return []menu.Item{
		menu.Toggle("Refill health", "After each combo. With this off, a KO resets the fighters.", &m.options.Refill.Health),
		menu.Toggle("Refill meter", "After each combo.", &m.options.Refill.Meter),
		menu.Choose("Start in", "Or hold a direction as you reset.", &m.options.Place, training.PlaceNames),
		menu.Toggle("Frame by frame", "The fight waits for you to step it.", &m.owner.frozen),
		{Label: "Step one frame", Do: m.shell.Instead(m.owner.stepOnce)},
		{Label: "Reset the fighters", Do: m.shell.Instead(func() { m.owner.resetToward(0) })},
		{Label: "Save this moment", Help: "Even in the middle of a combo.", Do: m.shell.Instead(m.owner.save)},
		onlyIf(menu.Item{Label: "Restore it", Do: m.shell.Instead(m.owner.restore)}, m.practice.HasSaved),
	}
}

func (m *trainingMenu) showItems() []menu.Item {
	return []menu.Item{
		menu.Toggle("Boxes", "Where a fighter hits, can be hit, and takes up room.", &m.boxes),
		menu.Toggle("Inputs", "Each with the frames that you held it.", &m.inputs),
		menu.Toggle("Frame meter", "Your frames above the dummy's.", &m.meter),
		menu.Toggle("Damage", "", &m.damage),
		menu.Choose("Speed", "", &m.speed, []string{"Full", "Half", "Quarter"}),
	}
}

func (m *trainingMenu) lagItems() []menu.Item {
	const tripStep = 20 * time.Millisecond
	lag := &m.options.Lag
	lagging := func() bool { return lag.Link != training.NoLink }
	var links, trips, delays []string
	for link, name := range training.LinkNames {
		if link != training.NoLink && link != training.ChosenLink {
			name = fmt.Sprintf("%s, %d ms", name, (2 * training.Lag{Link: link}.Line().Latency).Milliseconds())
		}
		links = append(links, name)
	}
	for trip := time.Duration(0); trip <= training.MaxRoundTrip; trip += tripStep {
		trips = append(trips, fmt.Sprintf("%d ms", trip.Milliseconds()))
	}
	for delay := training.AutoDelay; delay <= rollback.MaxDelay(); delay++ {
		delays = append(delays, settingsmenu.DelayName(delay))
	}
	return []menu.Item{
		menu.Choose("Link", "The dummy plays from the far end. Have it walk about, or be the CPU.", &lag.Link, links),
		onlyIf(menu.Item{
			Label: "Round trip", Help: "Of the chosen link, which loses nothing.",
			Value: func() string { return trips[lag.RoundTrip/tripStep] },
			Step: func(by int) {
				lag.RoundTrip = tripStep * time.Duration(menu.Wrap(int(lag.RoundTrip/tripStep)+by, len(trips)))
			},
		}, func() bool { return lag.Link == training.ChosenLink }),
		onlyIf(menu.Item{
			Label: "Input delay", Help: "Auto is what a match would pick or, with no prediction, the whole trip.",
			Value: func() string { return delays[lag.Delay-training.AutoDelay] },
			Step:  func(by int) { lag.Delay = menu.Wrap(lag.Delay-training.AutoDelay+by, len(delays)) + training.AutoDelay },
		}, lagging),
		onlyIf(menu.Item{
			Label: "Prediction", Help: "Off is delay-only play: the game waits for every input.",
			Value: func() string {
				if lag.DelayOnly {
					return "Off: delay only"
				}
				return "On: rollback"
			},
			Step: func(int) { lag.DelayOnly = !lag.DelayOnly },
		}, lagging),
		onlyIf(menu.Toggle("Smoothing", "Off shows each rollback's correction as a jump.", &m.smoothing), func() bool { return lagging() && !lag.DelayOnly }),
	}
}

func (m *trainingMenu) gameItems() []menu.Item {
	sh, rules, setup := m.shell, m.practice.Rules(), m.practice.Setup()
	recast := func() {
		if err := m.practice.Recast(rules, setup); err != nil {
			sh.Warn(err)
		}
		m.owner.recast()
	}
	fighter := func(label string, at *uint8) menu.Item {
		return menu.Item{Label: label, Value: func() string { return rules.Characters[*at].Name }, Step: func(by int) {
			*at = uint8(menu.Wrap(int(*at)+by, len(rules.Characters)))
			recast()
		}}
	}
	stages := rules.StagesFor(training.Mode)
	return []menu.Item{
		fighter("Your fighter", &setup.Players[training.You].Character),
		fighter("Dummy's fighter", &setup.Players[training.Other].Character),
		{Label: "Stage", Value: func() string { return rules.Stages[setup.Stage].Name }, Step: func(by int) {
			setup.Stage = stages[menu.Wrap(slices.Index(stages, setup.Stage)+by, len(stages))]
			recast()
		}},
		{Label: "Move list", Do: func() { m.owner.controls.OpenMoves(rules, int(setup.Players[training.You].Character)) }},
		{Label: "Settings", Do: func() { settingsmenu.Open(sh) }},
		{Label: "Leave training", Do: func() { sh.Leave(m.owner) }},
	}
}

func (m *trainingMenu) tab(page int) ui.Rect {
	row := m.menu.Box
	row.W /= float64(len(trainingPages))
	return ui.Rect{X: row.X + row.W*float64(page) + 3, Y: row.Y - 3, W: row.W - 6, H: row.H - 2}
}

func (m *trainingMenu) Update() {
	sh := m.shell
	if sh.Said.Has(input.Pause) {
		sh.Said = input.Back
	}
	if sh.WentBack() {
		return
	}
	page := m.page
	switch {
	case sh.Pressed(shell.PageUpKey):
		page--
	case sh.Pressed(shell.PageDownKey), sh.Devices.Struck[input.KeyTab]:
		page++
	case m.menu.At == 0 && sh.Said.Has(input.Accept):
		sh.Said = input.MenuDown
	case m.menu.At == 0:
		page += sh.Said.Across()
	}
	for i := range trainingPages {
		if sh.Pointer.Clicked(m.tab(i)) {
			page = i
		}
	}
	if page != m.page {
		sh.Mixer.Play(audio.Move)
		m.turn(page)
		return
	}
	sh.Work(&m.menu)
	if m.options != m.practice.Options() {
		m.practice.Apply(m.options)
		m.owner.jumped()
	}
}

func (m *trainingMenu) Draw(b *ui.Batch) {
	card := trainingCard
	if trainingPages[m.page] != "Show" {
		b.Dim(0.4)
	}
	b.Panel(card, "Training", paint.Gold)
	m.menu.Draw(b)
	// The tabs take the place of the first item, which is wider while it has the focus.
	row := m.menu.Box
	b.Fill(ui.Rect{X: row.X - 16, Y: row.Y - 8, W: row.W + 40, H: row.H + 14.5}, paint.Night)
	for i, name := range trainingPages {
		box, colour, style := m.tab(i), paint.Ink, ui.Style{Face: ui.Display, Size: 19, Align: ui.Centre, Colour: paint.Mist, Bare: true}
		if i == m.page {
			colour, style.Colour = paint.Violet, paint.Cream
			if m.menu.At == 0 {
				colour, style.Colour = paint.Gold, paint.Ink
			}
		}
		b.Slab(box, ui.Lean, colour)
		x, y := box.Centre()
		b.Text(name, x, y, style)
	}
	if trainingPages[m.page] == "Show" {
		drawMeterKey(b, card.X+44, card.Y+274)
	}
	legend := m.owner.controls.LegendOf(0)
	width := legend.Draw(nil, sim.Directions|sim.Buttons, 0, 0)
	scale := min(1, (card.W-50)/width)
	saved := b.Push(ui.At(ui.Width/2, card.Y+card.H-20).Scale(scale, scale).Move(-width/2, 0))
	legend.Draw(b, sim.Directions|sim.Buttons, 0, 0)
	b.Pop(saved)
	m.shell.Footer(b).Pair(shell.PageUpKey, shell.PageDownKey, "Page").Use(m.menu.Focused()).Add(shell.BackKey, "Resume").Help(m.menu.Focused().Help)
}

// drawMeterKey says what the frame meter's colours mean.
func drawMeterKey(b *ui.Batch, x, y float64) {
	names := [...]string{
		training.Free: "Invincible", training.Moving: "Jump or dash", training.Startup: "Start-up", training.Active: "Active",
		training.Recovery: "Recovery", training.Blocking: "Blocking", training.Stunned: "Hit or down",
	}
	for i := range names {
		phase := (i + int(training.Startup)) % len(names)
		box, colour := ui.Rect{X: x + 136*float64(i%4), Y: y + 28*float64(i/4), W: 14, H: 16}, phaseColours[phase]
		if phase == int(training.Free) {
			box.H, colour = 5, paint.White
		}
		b.Fill(box, colour)
		b.Text(names[phase], box.X+22, box.Y+8, ui.Style{Size: 15})
	}
	b.Text("Advantage is how many frames before the dummy you can act.", x, y+68, ui.Style{Size: 15, Colour: paint.Mist})
}
