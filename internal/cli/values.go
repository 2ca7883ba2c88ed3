package cli

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/backstep-game/backstep/internal/evening"
	"github.com/backstep-game/backstep/internal/game/sim"
	"github.com/backstep-game/backstep/internal/recording"
	"github.com/backstep-game/backstep/rollback"
)

// kong's own errors speak of bits and Go's types. These decoders say what a flag takes.

// numberRanges has the least and the most of every flag that takes a whole number.
var numberRanges = map[string][2]uint64{
	"bot":          {0, math.MaxUint64},
	"bots":         {0, sim.MaxPlayers - 2},
	"couch":        {1, sim.MaxPlayers - 1},
	"data-limit":   {1, 1 << 30},
	"delay":        {0, uint64(rollback.MaxDelay())},
	"first-to":     {1, evening.MaxFirstTo},
	"rounds":       {1, 99},
	"sets":         {1, evening.MaxSets},
	"wait-for":     {2, evening.MaxPeople},
	"from":         {0, recording.MaxFrames},
	"to":           {0, recording.MaxFrames},
	"width":        {160, 960},
	"frame":        {0, recording.MaxFrames},
	"frames":       {1, recording.MaxFrames},
	"kos":          {1, 99},
	"loss":         {0, 90},
	"max-refereed": {0, math.MaxUint16},
	"max-rooms":    {1, math.MaxUint16},
	"per-address":  {1, math.MaxUint16},
	"players":      {2, sim.MaxPlayers},
	"runs":         {1, math.MaxInt32},
	"seconds":      {1, sim.MaxRoundSeconds},
	"seed":         {0, math.MaxUint64},
	"teams":        {0, sim.MaxPlayers},
	"workers":      {1, 1024},
}

// timeRanges is the same for those that take a length of time.
var timeRanges = map[string][2]time.Duration{
	"grace":       {0, 24 * time.Hour},
	"jitter":      {0, 2 * time.Second},
	"lag":         {0, 2 * time.Second},
	"max-ping":    {time.Millisecond, 10 * time.Second},
	"time":        {time.Millisecond, 365 * 24 * time.Hour},
	"shrink-time": {time.Millisecond, 365 * 24 * time.Hour},
	"timeout":     {time.Second, time.Hour},
}

// typed returns a flag's value, even one that starts with a hyphen.
func typed(ctx *kong.DecodeContext) string {
	if ctx.Scan.Peek().IsEOL() {
		return ""
	}
	return strings.TrimSpace(fmt.Sprint(ctx.Scan.Pop().Value))
}

func decodeNumber(ctx *kong.DecodeContext, target reflect.Value) error {
	text, limits := typed(ctx), numberRanges[ctx.Value.Name]
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil || n < limits[0] || n > limits[1] {
		return fmt.Errorf("%q is not a whole number from %d to %d", text, limits[0], limits[1])
	}
	target.Set(reflect.ValueOf(n).Convert(target.Type()))
	return nil
}

func decodeTime(ctx *kong.DecodeContext, target reflect.Value) error {
	text, limits := typed(ctx), timeRanges[ctx.Value.Name]
	length, err := time.ParseDuration(strings.ToLower(text))
	switch {
	case err != nil:
		return fmt.Errorf("%q is not a time with a unit, like 30s or 2m", text)
	case length < limits[0] || length > limits[1]:
		return fmt.Errorf("%q is not from %v to %s", text, limits[0], strings.TrimSuffix(limits[1].String(), "0m0s"))
	}
	target.SetInt(int64(length))
	return nil
}

func decodeMode(ctx *kong.DecodeContext, target reflect.Value) error {
	text := typed(ctx)
	for mode := range sim.ModeCount {
		if strings.EqualFold(text, mode.String()) {
			target.Set(reflect.ValueOf(mode))
			return nil
		}
	}
	return fmt.Errorf("%q is not %v", text, sim.ModesWith(0))
}
