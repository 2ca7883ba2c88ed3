package archive

import (
	_ "embed"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/backstep-game/backstep/internal/text/report"
)

const (
	// folder is the page's path, and what the files' paths begin with.
	folder = "matches"
	// listed is how many matches the page shows.
	listed = 50
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("").Funcs(template.FuncMap{
	"clock":  report.Clock,
	"number": func(slot int) int { return slot + 1 },
	"won":    func(winners []int, slot int) bool { return slices.Contains(winners, slot+1) },
}).Parse(pageSource))

type listing struct {
	ID string
	result
}

// Mount serves the list of recent public matches at /matches, and below it each
// finished match's ID.bsr and ID.json. A nil archive has a page that says so.
func (a *Archive) Mount(mux *http.ServeMux) {
	mux.HandleFunc("GET /"+folder, a.servePage)
	mux.HandleFunc("GET /"+folder+"/{$}", func(w http.ResponseWriter, _ *http.Request) {
		// Relative, for a proxy's prefix.
		w.Header().Set("Location", "../"+folder)
		w.WriteHeader(http.StatusMovedPermanently)
	})
	if a != nil {
		mux.HandleFunc("GET /"+folder+"/{name}", a.serveFile)
	}
}

func (a *Archive) recent() (recent []listing) {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, e := range slices.Backward(a.entries) {
		if r := e.result; r.Public && r.Ending != "" {
			if recent = append(recent, listing{e.id, r}); len(recent) == listed {
				break
			}
		}
	}
	return recent
}

func (a *Archive) servePage(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Type", "text/html; charset=utf-8")
	// The page has no pictures, but the tab's icon is fetched under its policy.
	h.Set("Content-Security-Policy", "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	h.Set("Cache-Control", "no-cache")
	if a == nil && r.Method == http.MethodHead {
		w.WriteHeader(http.StatusNoContent) // so the game's page offers no link to it, and logs no error
	} else if a == nil {
		w.WriteHeader(http.StatusNotFound)
	}
	_ = page.Execute(w, struct { // it fails when the visitor has gone
		Keeping bool
		Matches []listing
	}{a != nil, a.recent()})
}

// find returns where an id is among the entries, or would be. The caller holds mu.
func (a *Archive) find(id string) (at int, found bool) {
	return slices.BinarySearchFunc(a.entries, id, func(e *entry, id string) int { return strings.Compare(e.id, id) })
}

func (a *Archive) serveFile(w http.ResponseWriter, r *http.Request) {
	parts, found := fileName.FindStringSubmatch(r.PathValue("name")), false
	if parts != nil && parts[2] != draftExt {
		a.mu.Lock()
		_, found = a.find(parts[1])
		a.mu.Unlock()
	}
	if !found {
		http.Error(w, "There is no such match here. It may still be going on, or have made way for newer ones.", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", map[string]string{replayExt: "application/octet-stream", resultExt: "application/json"}[parts[2]])
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeFile(w, r, a.path(parts[1], parts[2]))
}
