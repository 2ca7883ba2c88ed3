//go:build !page

package web

// Built reports whether this program holds the browser game.
const Built = false

var packedWasm, wasmRuntime []byte
