package plaintext

import "syscall/js"

// compose is the browser's own, whose tables need no download.
func compose(text string) string {
	return js.Global().Get("String").Get("prototype").Get("normalize").Call("call", text).String()
}
