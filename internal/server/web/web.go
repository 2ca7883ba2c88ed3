// Package web serves the browser game: the page at a server's root and at each
// invite, and the files that it loads. It knows nothing of rooms, so its answer
// is the same for every code, and the game's wasm must not import it.
//
// The page's sources are in page/. The wasm is made by "make build", which
// embeds it with the build tag "page".
package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Missing is what to tell whoever runs a server when Built is false.
const Missing = `This build has no browser game, so its invites do not open in a browser, and guests need Backstep installed. "make build" in the source folder includes it.`

//go:embed page
var sources embed.FS

// preview is for chat programs to show with a link. The page itself never loads it.
//
//go:embed preview.png
var preview []byte

// Handler serves "/", "/r/CODE", "/sw.js" and "/play/...", and nothing else. Its links
// are relative, so a reverse proxy may put it under a prefix.
func Handler() http.Handler { return handler(true) }

// GuestHandler is Handler for a host's own game, whose visitors can open no rooms there.
func GuestHandler() http.Handler { return handler(false) }

func handler(hosts bool) http.Handler {
	// A game that never has a visitor need not hash anything.
	site := sync.OnceValue(func() http.Handler { return newSite(packedWasm, wasmRuntime, hosts) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { site().ServeHTTP(w, r) })
}

// policy lets the page use its own server and no other. The sound library loads
// its worklet from a blob.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval' blob:; worker-src 'self'; style-src 'self'; " +
	"img-src 'self'; manifest-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Not the system's table, which on Windows may call a script plain text.
var contentTypes = map[string]string{
	".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml", ".wasm": "application/wasm",
	".png": "image/png", ".webmanifest": "application/manifest+json",
}

const wasmName, workerName, previewName = "game.wasm", "sw.js", "preview.png"

type site struct {
	index *template.Template
	files map[string][]byte // the wasm is gzipped
	// version is a hash of all the files. It is in their addresses, so they can be
	// cached for ever, and an old script never meets a new game.
	version string
	hosts   bool // visitors can open rooms
}

// newSite takes the gzipped wasm and the script that Go runs it with, or neither.
func newSite(wasm, runtime []byte, hosts bool) http.Handler {
	s := &site{hosts: hosts, index: template.Must(template.ParseFS(sources, "page/index.html")), files: map[string][]byte{}}
	hash := sha256.New()
	add := func(name string, data []byte) {
		s.files[name] = data
		fmt.Fprintln(hash, name, len(data))
		hash.Write(data)
	}
	// Reading what is embedded cannot fail.
	entries, _ := fs.ReadDir(sources, "page")
	for _, entry := range entries {
		if contentTypes[path.Ext(entry.Name())] != "" {
			data, _ := sources.ReadFile("page/" + entry.Name())
			add(entry.Name(), data)
		}
	}
	add(previewName, preview)
	if len(wasm) > 0 {
		add(wasmName, wasm)
		add("wasm_exec.js", runtime)
	}
	s.version = hex.EncodeToString(hash.Sum(nil)[:8])

	mux := http.NewServeMux()
	for _, pattern := range []string{"GET /{$}", "GET /r/{code}", "GET /r/{code}/{$}"} {
		mux.HandleFunc(pattern, s.servePage)
	}
	// The page asks whether there is a referee's list, which would answer before this does.
	mux.HandleFunc("HEAD /matches", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	mux.HandleFunc("GET /"+workerName, s.serveWorker)
	// Browsers ask for this on a page that names no icon, such as the referee's list.
	mux.Handle("GET /favicon.ico", http.RedirectHandler("play/"+s.version+"/icon.svg", http.StatusFound))
	mux.HandleFunc("GET /play/"+s.version+"/{name}", s.serveFile)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin") // An invite's address is its key.
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Permissions-Policy", "camera=(), microphone=(), geolocation=()")
		mux.ServeHTTP(w, r)
	})
}

func (s *site) servePage(w http.ResponseWriter, r *http.Request) {
	root := "./" + strings.Repeat("../", strings.Count(r.URL.EscapedPath(), "/")-1)
	var page bytes.Buffer
	err := s.index.Execute(&page, struct {
		Root, Files, Preview string
		WasmSize             uint32
		Invite, Hosts        bool
	}{root, root + "play/" + s.version + "/", s.previewAddress(r), unpackedSize(s.files[wasmName]), r.PathValue("code") != "", s.hosts})
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(page.Bytes()))
}

// previewAddress is a whole address, as chat programs want. Only a proxy knows all of it.
func (s *site) previewAddress(r *http.Request) string {
	address := url.URL{Scheme: "http", Host: r.Host, Path: path.Join("/", r.Header.Get("X-Forwarded-Prefix"), "play", s.version, previewName)}
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		address.Scheme = "https"
	}
	return address.String()
}

// serveWorker is at the root because a service worker looks after only what is beside or below it.
func (s *site) serveWorker(w http.ResponseWriter, _ *http.Request) {
	var addresses []string
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		if name != workerName && name != previewName {
			addresses = append(addresses, strconv.Quote("play/"+s.version+"/"+name))
		}
	}
	w.Header().Set("Content-Type", contentTypes[".js"])
	w.Header().Set("Cache-Control", "no-cache")
	fmt.Fprintf(w, "const files = [%s];\n%s", strings.Join(addresses, ", "), s.files[workerName])
}

// unpackedSize reads a gzip file's trailer. The loading bar needs it, because a
// script sees only the bytes that the browser has unpacked.
func unpackedSize(packed []byte) uint32 {
	if len(packed) < 4 {
		return 0
	}
	return binary.LittleEndian.Uint32(packed[len(packed)-4:])
}

func (s *site) serveFile(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	data, ok := s.files[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	h := w.Header()
	h.Set("Content-Type", contentTypes[path.Ext(name)])
	h.Set("Cache-Control", "public, max-age=31536000, immutable")
	var body io.Reader = bytes.NewReader(data)
	size := len(data)
	if name == wasmName {
		h.Set("Vary", "Accept-Encoding")
		if acceptsGzip(r) {
			h.Set("Content-Encoding", "gzip")
		} else if unpacked, err := gzip.NewReader(body); err == nil {
			body, size = unpacked, int(unpackedSize(data))
		}
	}
	h.Set("Content-Length", strconv.Itoa(size))
	if r.Method != http.MethodHead {
		_, _ = io.Copy(w, body) // It fails when the visitor has gone.
	}
}

func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(strings.ToLower(strings.Join(r.Header.Values("Accept-Encoding"), ",")), ",") {
		if name, weight, weighed := strings.Cut(strings.ReplaceAll(offer, " ", ""), ";q="); name == "gzip" {
			return !weighed || strings.Trim(weight, "0.") != ""
		}
	}
	return false
}
