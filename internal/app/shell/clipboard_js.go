package shell

import (
	"context"
	"errors"
	"syscall/js"
)

// SystemClipboard returns the real one.
func SystemClipboard() Clipboard {
	page := js.Global().Get("backstep")
	return Clipboard{
		Read: func() (string, error) { return await(page.Call("paste")) },
		Write: func(text string) error {
			_, err := await(page.Call("copy", text))
			return err
		},
	}
}

// await waits for a promise of a string.
func await(promise js.Value) (string, error) {
	answer := make(chan js.Value, 1)
	settled := js.FuncOf(func(_ js.Value, args []js.Value) any {
		answer <- args[0]
		return nil
	})
	defer settled.Release()
	promise.Call("then", settled, settled)
	switch value := <-answer; value.Type() {
	case js.TypeString:
		return value.String(), nil
	case js.TypeNull:
		return "", context.Canceled
	}
	return "", errors.New("the browser did not allow it")
}
