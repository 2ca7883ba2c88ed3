package matchfuzz

import (
	"math/rand/v2"

	"github.com/backstep-game/backstep/fixed"
	"github.com/backstep-game/backstep/internal/game/bot"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// style is a way to play.
type style uint8

const (
	fighting style = iota // a bot, which blocks and lands combos
	mashing               // any bits at all
	spamming              // walks in, and does one command after another
	idling
	guarding
	mirroring // player 1's mirror image, which makes ties: trades, clashes and double KOs
)

// player keeps to one style for some seconds, or for the whole match.
type player struct {
	rules  *sim.Rules
	slot   int
	random *rand.Rand
	bot    *bot.Bot

	style  style
	frames int // left of this style
	held   sim.Input
	queue  []sim.Input
	next   int
}

func newPlayers(rules *sim.Rules, start *sim.State, random *rand.Rand) func(*world, []sim.Input) {
	players := make([]player, start.Players)
	for slot := range players {
		p := &players[slot]
		*p = player{rules: rules, slot: slot, random: random}
		if slot == 1 && start.Fighters[0].Character == start.Fighters[1].Character && random.IntN(2) == 0 {
			p.style, p.frames = mirroring, 300+random.IntN(3000)
		}
	}
	return func(w *world, inputs []sim.Input) {
		for slot := range players {
			inputs[slot] = players[slot].input(&w.State, inputs[0])
		}
	}
}

func (p *player) input(s *sim.State, first sim.Input) sim.Input {
	if p.frames--; p.frames < 0 {
		p.style = pick(p.random, fighting, fighting, fighting, mashing, mashing, spamming, spamming, spamming, idling, guarding)
		p.frames = pick(p.random, 60, 200, 600, 3000)
	}
	me := &s.Fighters[p.slot]
	switch p.style {
	case fighting:
		if p.bot == nil {
			p.bot = bot.New(p.rules, p.slot, p.random.Uint64(), pick(p.random, bot.Easy, bot.Normal, bot.Hard, bot.Hard))
		}
		return p.bot.Input(s)
	case mashing:
		if p.random.IntN(4) == 0 {
			bits := p.random.Uint32()
			p.held = sim.Input(bits) &^ sim.Gone &^ (sim.Input(bits>>16) & sim.Buttons)
		}
		return p.held
	case spamming:
		if p.next == len(p.queue) {
			p.plan(s)
		}
		p.next++
		return p.queue[p.next-1]
	case guarding:
		return sim.FromNumpad(uint8(1+3*(p.frames/40%2)), me.Side)
	case mirroring:
		return first.Mirror()
	}
	return 0
}

// plan queues a spammer's next few inputs. It takes the commands from the
// ruleset, so it tries every move of any fighter.
func (p *player) plan(s *sim.State) {
	me, character := &s.Fighters[p.slot], &p.rules.Characters[s.Fighters[p.slot].Character]
	p.queue, p.next = p.queue[:0], 0
	hold := func(direction uint8, buttons sim.Input, frames int) {
		for range frames {
			p.queue = append(p.queue, sim.FromNumpad(direction, me.Side)|buttons)
		}
	}
	far := (s.Fighters[(p.slot+1)%int(s.Players)].Pos.X - me.Pos.X).Abs() > fixed.Int(150)
	switch roll := p.random.IntN(16); {
	case roll == 0:
		for _, direction := range pick(p.random, "656", "454") {
			hold(uint8(direction-'0'), 0, 2)
		}
	case roll == 1:
		hold(5, pick(p.random, sim.Backstep, sim.Throw), 1)
	case far && roll < 12 || len(character.Commands) == 0:
		hold(6, 0, 12)
	default:
		command := pick(p.random, character.Commands...)
		if character.Moves[command.Move].Stance == sim.Airborne {
			hold(pick[uint8](p.random, 8, 9), 0, 6+p.random.IntN(24))
		}
		direction := uint8(5)
		for _, digit := range command.Motion.Steps() {
			direction = uint8(digit - '0')
			hold(direction, 0, 1+p.random.IntN(2))
		}
		for tries := 0; !command.Allows(direction) && tries < 40; tries++ {
			direction = uint8(1 + p.random.IntN(9))
		}
		hold(direction, command.Buttons, 2)
		hold(5, 0, 1+p.random.IntN(24))
	}
}
