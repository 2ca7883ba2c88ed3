//go:build page

package web

import _ "embed" // for the game

// Built reports whether this program holds the browser game.
const Built = true

var (
	//go:embed built/game.wasm.gz
	packedWasm []byte
	//go:embed built/wasm_exec.js
	wasmRuntime []byte
)
