package training

import (
	"context"
	"reflect"
	"time"

	"github.com/backstep-game/backstep/internal/game/content"
	"github.com/backstep-game/backstep/internal/game/sim"
)

// watchEvery is how often a content folder is looked at.
const watchEvery = 300 * time.Millisecond

// Edit is a content folder after a change: its rules, or what is wrong with it.
type Edit struct {
	Rules *sim.Rules
	Err   error
}

// Watch reports each change to a content folder until ctx ends. That includes
// any made since the rules in use were loaded.
func Watch(ctx context.Context, dir string, inUse *sim.Rules) <-chan Edit {
	edits := make(chan Edit)
	go func() {
		ticker := time.NewTicker(watchEvery)
		defer ticker.Stop()
		for seen, first := "", true; ; first = false {
			if stamp := content.Stamp(dir); first || stamp != seen {
				seen = stamp
				if rules, err := content.Load(dir); !first || err != nil || !reflect.DeepEqual(rules, inUse) {
					select {
					case edits <- Edit{rules, err}:
					case <-ctx.Done():
					}
				}
			}
			select {
			case <-ticker.C:
			case <-ctx.Done():
				return
			}
		}
	}()
	return edits
}
