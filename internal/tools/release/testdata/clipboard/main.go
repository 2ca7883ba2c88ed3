// Clipboard prints what the game would paste before and after it copies something.
package main

import (
	"fmt"

	"github.com/backstep-game/backstep/internal/app/shell"
)

func main() {
	clipboard := shell.SystemClipboard()
	before, empty := clipboard.Read()
	copying := clipboard.Write("Zoë")
	after, pasting := clipboard.Read()
	fmt.Printf("%q %v %v %q %v\n", before, empty, copying, after, pasting)
}
