package replays

import (
	"errors"
	"io/fs"

	"github.com/backstep-game/backstep/internal/app/menu"
	"github.com/backstep-game/backstep/internal/app/shell"
	"github.com/backstep-game/backstep/internal/game/replay"
	"github.com/backstep-game/backstep/internal/game/stats"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/internal/text/report"
)

// load reads a recording for then, or says why it cannot, and offers any part that is sound.
func load(sh *shell.Shell, path string, then func(*replay.Replay, *stats.Match)) {
	sh.Load(func() func() {
		r, err := replay.Open(path)
		if err == nil {
			figures := stats.Of(r)
			return func() { then(r, figures) }
		}
		part := soundPart(err)
		if part == nil {
			return func() { refuse(sh, err) }
		}
		figures := stats.Of(part)
		offer := menu.Item{Label: "Open the first " + report.Clock(part.Last()-part.First()), Do: sh.Instead(func() { then(part, figures) })}
		return func() { refuse(sh, err, offer) }
	})
}

func soundPart(err error) *replay.Replay {
	damage, ok := errors.AsType[*recording.Damage](err)
	if !ok || damage.Salvaged.Last() == damage.Salvaged.First() {
		return nil
	}
	part, _ := replay.Of(damage.Salvaged) // It is nil for another game's.
	return part
}

// refuse leaves the bytes and the frames to the console.
func refuse(sh *shell.Shell, err error, offers ...menu.Item) {
	sh.LogError(err)
	sh.Refuse("Cannot watch", explain(err), offers...)
}

// explain says in a player's words why a recording cannot be read, and what to do.
func explain(err error) string {
	_, ofTheDisk := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "That replay is no longer there."
	case ofTheDisk:
		return shell.Sentence(err)
	case errors.Is(err, recording.ErrNewer):
		return "This replay is from a newer release of Backstep. Update the game to watch it."
	case errors.Is(err, recording.ErrNoHeader):
		return "This replay ends before its match begins. If it was a download, try that again."
	case errors.Is(err, recording.ErrDamaged):
		return "This replay is damaged. If someone sent it, ask them for another copy."
	case errors.Is(err, recording.ErrTooLarge):
		return "This file is larger than any replay."
	}
	return "This is not a replay of Backstep. Their names end in " + recording.Extension + "."
}
