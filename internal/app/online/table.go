package online

import (
	"slices"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/draw/ui"
	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// This file draws a group's table and its bracket.

// memberCalled returns nil for someone who is no longer here.
func (r *room) memberCalled(name string) *protocol.Member {
	members := r.party.Members()
	if at := slices.IndexFunc(members, func(m protocol.Member) bool { return m.Name == name && m.Place < evening.MaxPeople }); at >= 0 {
		return &members[at]
	}
	return nil
}

// turnOf says where someone is in the order of play.
func (r *room) turnOf(name string) (string, paint.Colour) {
	e := r.party.Evening()
	switch place := slices.Index(e.Queue, name); {
	case r.memberCalled(name) == nil:
		return "left", paint.Mist
	case e.Set.Side(name) >= 0:
		return "fighting", paint.Coral.Light()
	case place < 0:
		return "sits out", paint.Mist
	case e.Rules.Rotation.IsBracket() || e.Rules.Rotation == evening.RoundRobin:
		return "waiting", paint.Cream
	case place == 0:
		return "next", paint.Gold
	default:
		return "queue " + strconv.Itoa(place+1), paint.Cream
	}
}

func (r *room) drawTable(b *ui.Batch, box ui.Rect) {
	rows := r.party.Evening().Standings()
	// Those who have left make way for those who are here.
	for i := len(rows) - 1; i >= 0 && len(rows) > evening.MaxPeople; i-- {
		if r.memberCalled(rows[i].Name) == nil {
			rows = slices.Delete(rows, i, i+1)
		}
	}
	const nameX, turnX, wonX, lostX, streakX, lineX = 20, 196, 286, 328, 378, 424
	pitch := min(34, (box.H-46)/float64(max(len(rows), 1)))
	head := ui.Style{Face: ui.Bold, Size: 12, Colour: paint.Mist}
	b.Text("Ping to the host", box.X+lineX, box.Y+22, head)
	head.Align = ui.Centre
	b.Text("Won", box.X+wonX, box.Y+22, head)
	b.Text("Lost", box.X+lostX, box.Y+22, head)
	b.Text("Streak", box.X+streakX, box.Y+22, head)
	for i, row := range rows {
		y, member := box.Y+34+pitch*(float64(i)+0.5), r.memberCalled(row.Name)
		stripe, style := paint.Ink.Fade(0.45*float64(1-i%2)), ui.Style{Face: ui.Bold, Size: min(pitch*0.72, 19), Fit: turnX - nameX - 10}
		if member == nil {
			style.Colour = paint.Mist
		} else if member.Is(r.party.Self()) {
			stripe = paint.Violet.Fade(0.4)
		}
		b.Fill(ui.Rect{X: box.X + 8, Y: y - pitch/2, W: box.W - 16, H: pitch}, stripe)
		b.Text(row.Name, box.X+nameX, y, style)
		turn, colour := r.turnOf(row.Name)
		small := ui.Style{Size: min(pitch*0.66, 14), Colour: colour, Fit: box.W - lineX - 12}
		b.Text(turn, box.X+turnX, y, small)
		style.Align = ui.Centre
		b.Number(row.Wins, box.X+wonX, y, style)
		b.Number(row.Losses, box.X+lostX, y, style)
		if row.Streak > 1 {
			style.Colour = paint.Gold
		}
		b.Number(row.Streak, box.X+streakX, y, style)
		small.Colour = paint.Mist
		b.Text(r.lineOf(member), box.X+lineX, y, small)
	}
}

func (r *room) lineOf(m *protocol.Member) string {
	switch {
	case m == nil:
		return ""
	case m.Line != protocol.Line{}:
		return strings.TrimPrefix(strings.ReplaceAll(r.describeLine(m.Line), "  ", " "), "ping ")
	case m.Place == r.party.Host():
		return "is the host"
	}
	return ""
}

// bracketLayout is where each bout goes, in columns and rows.
type bracketLayout struct {
	at            []paint.Pt
	columns, rows float64
}

// layBracket puts the lower part beneath the upper, and a bout level with those that lead to it.
func layBracket(bouts []evening.Bout) (l bracketLayout) {
	var firstRound, lastRound, placed [evening.Final + 1]float64
	for _, bout := range bouts {
		if lastRound[bout.Part] = float64(bout.Round); bout.Round == 0 {
			firstRound[bout.Part]++
		}
	}
	for _, bout := range bouts {
		at, sources := paint.Pt{X: float64(bout.Round)}, 0.0
		for _, earlier := range bout.After {
			if earlier >= 0 {
				at.Y, sources = at.Y+l.at[earlier].Y, sources+1
			}
		}
		switch {
		case sources > 0:
			at.Y /= sources
		case bout.Part == evening.Lower:
			at.Y = firstRound[evening.Upper] + placed[bout.Part]
		default:
			at.Y = placed[bout.Part]
		}
		if placed[bout.Part]++; bout.Part == evening.Final {
			at.X += max(lastRound[evening.Upper], lastRound[evening.Lower]) + 1
		}
		l.at, l.columns, l.rows = append(l.at, at), max(l.columns, at.X+1), max(l.rows, at.Y+1)
	}
	return l
}

// drawBracket lights the bout of the set, which may be nil.
func drawBracket(b *ui.Batch, bracket *evening.Bracket, set *evening.Set, box ui.Rect) {
	bouts := bracket.Bouts()
	l := layBracket(bouts)
	across, down := min(box.W/l.columns, 200), min(box.H/l.rows, 90)
	width, height := across*0.86, min(down*0.9, 56)
	card := func(i int) ui.Rect {
		return ui.Rect{
			X: box.X + (box.W-across*l.columns+across-width)/2 + across*l.at[i].X, W: width,
			Y: box.Y + (box.H-down*l.rows+down-height)/2 + down*l.at[i].Y, H: height,
		}
	}
	for i, bout := range bouts {
		for _, earlier := range bout.After {
			if earlier >= 0 {
				joinCards(b, card(earlier), card(i), (across-width)/2)
			}
		}
	}
	due := slices.IndexFunc(bouts, func(bout evening.Bout) bool { return !bout.Over })
	for i, bout := range bouts {
		edge := [...]paint.Colour{evening.Upper: paint.Violet, evening.Lower: paint.Teal.Shadow(), evening.Final: paint.Gold}[bout.Part]
		if i == due && set != nil {
			edge, bout.Wins = paint.Coral, [2]int(set.Wins[:2])
		}
		drawBout(b, &bout, card(i), edge)
	}
}

func joinCards(b *ui.Batch, from, to ui.Rect, gap float64) {
	start, end := paint.Pt{X: from.X + from.W, Y: from.Y + from.H/2}, paint.Pt{X: to.X, Y: to.Y + to.H/2}
	out, in := paint.Pt{X: end.X - gap, Y: start.Y}, paint.Pt{X: end.X - gap, Y: end.Y}
	b.Line(start, out, 1.5, paint.Mist)
	b.Line(out, in, 1.5, paint.Mist)
	b.Line(in, end, 1.5, paint.Mist)
}

func drawBout(b *ui.Batch, bout *evening.Bout, card ui.Rect, edge paint.Colour) {
	b.Fill(card, edge)
	b.Fill(card.Inset(1.5), paint.Ink)
	for side, name := range bout.Names {
		y, style := card.Y+card.H*(0.27+0.46*float64(side)), ui.Style{Face: ui.Bold, Size: min(card.H*0.4, 18), Fit: card.W*0.84 - 8}
		switch {
		case name == "" && bout.Bye && bout.Over:
			name, style.Colour = "bye", paint.Dusk.Mix(paint.Mist, 0.4)
		case bout.Over && side == bout.Winner:
			style.Colour = paint.Gold
		case bout.Over:
			style.Colour = paint.Mist
		}
		b.Text(name, card.X+6, y, style)
		if style.Align = ui.Right; bout.Wins != [2]int{} {
			b.Number(bout.Wins[side], card.X+card.W-6, y, style)
		}
	}
}
