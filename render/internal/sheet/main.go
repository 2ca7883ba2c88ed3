// Sheet writes contact sheets of the fighters, composed on the CPU with no
// window. It is how the pictures in the docs are made, and the quickest way to
// see a fighter's file as it is edited.
//
//	go run ./render/internal/sheet moves docs/img/moves.png
package main

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/backstep-game/backstep/internal/draw/paint"
	"github.com/backstep-game/backstep/internal/game/content"
)

type options struct {
	Show    string  `arg:"" enum:"moves,actions,cast" help:"moves, actions or cast."`
	Out     string  `arg:"" help:"The PNG file to write."`
	Content string  `placeholder:"DIR" help:"A folder of fighter files."`
	Fighter string  `placeholder:"NAME" help:"Show only this fighter."`
	Scale   float64 `default:"0.55" help:"Pixels to a unit, from 0.2 to 3."`
}

func main() {
	var o options
	command := kong.Parse(&o, kong.Name("sheet"), kong.Description("Write a contact sheet of the fighters."))
	command.FatalIfErrorf(o.write())
}

func (o options) write() error {
	if !(o.Scale >= 0.2 && o.Scale <= 3) {
		return fmt.Errorf("--scale must be from 0.2 to 3, not %v", o.Scale)
	}
	rules, err := content.Load(o.Content)
	if err != nil {
		return err
	}
	var cast []model
	for i := range rules.Characters {
		cast = append(cast, newModel(rules, i))
	}
	cast = slices.DeleteFunc(cast, func(m model) bool { return o.Fighter != "" && o.Fighter != m.character.ID })
	if len(cast) == 0 {
		return fmt.Errorf("no fighter is called %q", o.Fighter)
	}
	layout := map[string]func([]model, float64) *page{"moves": moves, "actions": actions, "cast": lineUp}[o.Show]
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	if err := encoder.Encode(&file, paint.Indexed(256, layout(cast, o.Scale).Image)[0]); err != nil {
		return err
	}
	return os.WriteFile(o.Out, file.Bytes(), 0o644)
}
