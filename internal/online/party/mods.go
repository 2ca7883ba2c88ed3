package party

import (
	"time"

	"github.com/backstep-game/backstep/internal/online/failure"
	"github.com/backstep-game/backstep/internal/online/protocol"
)

// A guest whose content differs from the hub's may take the hub's. Each sees from the
// other's hello that this is what will happen. The hub sends its Mods, the guest
// adopts them and says hello again, and the two go on as if that had been the first.

// modsWait is the least time that a newcomer's mods have to arrive.
const modsWait = 30 * time.Second

// tradesMods reports whether we would send our content, or take another's. A guest
// does that only on the way in.
func (p *Party) tradesMods() bool {
	if p.role&asHub != 0 {
		return p.config.Mods != nil && p.config.Mods.Pack() != nil
	}
	return p.config.Mods != nil && p.config.TakesMods && p.roster.Format == nil
}

// tradeMods reports whether a difference in content is about to be mended.
func (p *Party) tradeMods(c *conn, theirs *protocol.Hello) bool {
	if !theirs.TakesMods || !p.tradesMods() || c.awaitsMods != nil {
		return false
	}
	if c.awaitsMods, c.heardAt = theirs, p.now; !c.known {
		c.timeout = max(c.timeout, modsWait)
	}
	if p.role&asHub == 0 {
		p.progressf("Getting the fighters and stages of %s", p.who(c))
		return true
	}
	for _, piece := range protocol.Pieces(0, p.config.Mods.Pack()) {
		c.send(p.now, &protocol.Mods{Piece: piece})
	}
	return true
}

func (p *Party) hearMods(c *conn, piece *protocol.Mods) error {
	if c.awaitsMods == nil {
		return errOutOfTurn
	}
	if err := c.mods.Add(&piece.Piece); err != nil || !c.mods.Whole {
		return err
	}
	content, err := p.config.Mods.Adopt(c.mods.Data)
	if c.mods.Data = nil; err != nil {
		return failure.New(failure.Content, p.who(c), "the fighters and stages of %s cannot be used: %w", p.who(c), err)
	}
	p.config.Content = content
	if p.savedPick != 0 && p.checkPicks(p.savedPick) == nil {
		p.selection.Picks = p.savedPick
	} else if p.checkPicks(p.selection.Picks) != nil {
		p.selection.Picks = 0
	}
	p.sayHello(c)
	return p.hearHello(c, c.awaitsMods)
}
