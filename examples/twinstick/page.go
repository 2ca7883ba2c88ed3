package main

import (
	_ "embed"
	"io"
	"net/http"
)

//go:embed index.html
var index string

// page serves the game to a browser that opens the invite, if a folder has it.
func page(folder string) http.Handler {
	if folder == "" {
		return nil
	}
	files, mux := http.FileServer(http.Dir(folder)), http.NewServeMux()
	mux.Handle("/twinstick.wasm", files)
	mux.Handle("/wasm_exec.js", files)
	mux.HandleFunc("/r/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, index) })
	return mux
}
