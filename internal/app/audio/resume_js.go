package audio

import (
	"syscall/js"

	"github.com/ebitengine/oto/v3"
)

// resumeAfterInterruptions restarts the sound that a phone stops for another app
// or a call. oto starts it only once, at the first gesture.
func resumeAfterInterruptions(device *oto.Context) {
	document := js.Global().Get("document")
	listen := func(event string, do func()) {
		// In the capturing phase, no other listener can keep the event from us.
		document.Call("addEventListener", event, js.FuncOf(func(js.Value, []js.Value) any {
			do()
			return nil
		}), true)
	}
	// Neither call can fail in a browser.
	listen("visibilitychange", func() {
		if !document.Get("hidden").Bool() {
			// Safari may call a stopped context running, and then resuming alone does nothing.
			_, _ = device.Suspend(), device.Resume()
		}
	})
	// It may also refuse until there is a gesture.
	for _, gesture := range []string{"touchend", "keyup", "mouseup"} {
		listen(gesture, func() { _ = device.Resume() })
	}
}
