package bot

import (
	"embed"
	"slices"
	"strings"
	"sync"
)

// A bot's choices come from tables that were learned by self-play, with
// internal/tools/train. Each thing that it knows of the moment is a row, each thing
// that it could do is a column, and an option's score is the sum of its column over
// the rows that apply. It picks at random, with odds that grow with the score.

// ScorePerNat is the difference in score that makes one option e times as likely.
const ScorePerNat = 15.5

// Common names the table that every fighter shares.
const Common = "common"

// Policy has a table for Common and one for each fighter that it was trained with, by
// id. Each is RowCount by ActionCount signed bytes. Any other fighter has only the first.
type Policy map[string][]byte

//go:embed policy/*.bin
var learned embed.FS

// Learned returns the policy that the game ships with, which must not be changed.
var Learned = sync.OnceValue(func() Policy {
	policy := Policy{}
	files, _ := learned.ReadDir("policy") // It is embedded.
	for _, file := range files {
		policy[strings.TrimSuffix(file.Name(), ".bin")], _ = learned.ReadFile("policy/" + file.Name())
	}
	return policy
})

// Follow has the bot play by another policy than the Learned one.
func (b *Bot) Follow(policy Policy) {
	for i := range b.known {
		k := &b.known[i]
		if k.tables = [][]byte{policy[Common]}; policy[k.ID] != nil && k.ID != Common {
			k.tables = append(k.tables, policy[k.ID])
		}
	}
}

// Choice is a decision, as a trainer is shown it.
type Choice struct {
	Rows    [RowsUsed]uint16
	Options []Option
	Picked  int // index in Options
}

// Option is one thing that could be done. Several moves may share an Action.
type Option struct {
	Action Action
	Odds   int32
	move   *entry
}

// Teach has the bot play exactly by its odds, and show each choice to a trainer. What
// watch is given lasts only for the call.
func (b *Bot) Teach(watch func(*Choice)) { b.watch, b.skill.focus, b.skill.readFocus = watch, 100, 100 }

// oddsBelow has the odds of an option by how far its score is below the best.
var oddsBelow = func() (odds [160]int32) {
	odds[0] = 1 << 20
	for i := 1; i < len(odds); i++ {
		odds[i] = odds[i-1] * 15 / 16
	}
	return odds
}()

func (b *Bot) offer(actions ...Action) {
	for _, action := range actions {
		b.choice.Options = append(b.choice.Options, Option{Action: action})
	}
}

// decide picks among the options that have been offered, and clears them.
func (b *Bot) decide(at situation, about role) Option {
	c := &b.choice
	options := c.Options
	if len(options) == 1 {
		c.Options = options[:0]
		return options[0]
	}
	c.Rows = b.describe(at, about)
	lately, focus := &b.fortunes.bias[b.context(at)], b.skill.focus
	if isSure(b.habits.in(anywhere)) {
		focus = b.skill.readFocus
	}
	for i := range options {
		score := int32(lately[options[i].Action]) / biasScale
		for _, table := range b.knowledge.tables {
			for _, row := range c.Rows {
				score += int32(int8(table[int(row)*ActionCount+int(options[i].Action)]))
			}
		}
		options[i].Odds = score * int32(focus) / 100
	}
	best := slices.MaxFunc(options, func(a, b Option) int { return int(a.Odds - b.Odds) }).Odds
	total := 0
	for i := range options {
		options[i].Odds = oddsBelow[min(int(best-options[i].Odds), len(oddsBelow)-1)]
		total += int(options[i].Odds)
	}
	c.Picked = 0
	for pick := b.roll(total); pick >= int(options[c.Picked].Odds); c.Picked++ {
		pick -= int(options[c.Picked].Odds)
	}
	if b.watch != nil {
		b.watch(c)
	}
	b.fortunes.note(lately, options[c.Picked].Action, b.state.Frame)
	c.Options = options[:0]
	return options[c.Picked]
}
