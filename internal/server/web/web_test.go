package web

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func siteWith(t *testing.T, game string) http.Handler {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if _, err := packer.Write([]byte(game)); err != nil || packer.Close() != nil {
		t.Fatal("cannot pack the game")
	}
	return newSite(packed.Bytes(), []byte("// runtime"), true)
}

func get(site http.Handler, path, encodings string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	request.Header.Set("Accept-Encoding", encodings)
	site.ServeHTTP(answer, request)
	return answer
}

var (
	link  = regexp.MustCompile(`(?:src|href)="([^"]+)"`)
	files = regexp.MustCompile(`play/\w+/`)
)

func filesOf(site http.Handler) string {
	return "/" + files.FindString(get(site, "/", "").Body.String())
}

func TestLinksWorkFromEveryPageUnderAPrefix(t *testing.T) {
	site := http.StripPrefix("/games", siteWith(t, "game"))
	for _, path := range []string{"/games/", "/games/r/ABCD", "/games/r/abcd/", "/games/r/A%2FB"} {
		base, _ := url.Parse(path)
		page := get(site, path, "")
		links := link.FindAllStringSubmatch(page.Body.String(), -1)
		if page.Code != http.StatusOK || len(links) < 5 || page.Header().Get("Cache-Control") != "no-cache" {
			t.Fatalf("%s: status %d, %d links, headers %v", path, page.Code, len(links), page.Header())
		}
		for _, found := range links {
			if target, _ := base.Parse(found[1]); get(site, target.Path, "").Code != http.StatusOK {
				t.Errorf("%s links to %s, which is not there", path, target)
			}
		}
	}
}

func TestThePreviewHasTheAddressThatAProxyGivesIt(t *testing.T) {
	site := siteWith(t, "game")
	for want, header := range map[string]http.Header{
		"http://example.com":             {},
		"https://example.com/games":      {"X-Forwarded-Proto": {"https"}, "X-Forwarded-Prefix": {"/games/"}},
		"http://example.com/%22%3E%3Ca":  {"X-Forwarded-Prefix": {`"><a`}},
		"http://example.com/example.net": {"X-Forwarded-Prefix": {"//example.net"}},
	} {
		request, page := httptest.NewRequest(http.MethodGet, "/r/ABCD", nil), httptest.NewRecorder()
		request.Header = header
		site.ServeHTTP(page, request)
		if tag := `"og:image" content="` + want + filesOf(site) + previewName + `"`; !strings.Contains(page.Body.String(), tag) {
			t.Errorf("with %v the page lacks %s", header, tag)
		}
	}
	if picture := get(site, filesOf(site)+previewName, ""); picture.Header().Get("Content-Type") != "image/png" {
		t.Errorf("the preview is served with %v", picture.Header())
	}
}

func TestGameIsPackedForThoseWhoAsk(t *testing.T) {
	game := strings.Repeat("wasm", 1000)
	site := siteWith(t, game)
	if page := get(site, "/", "").Body.String(); !strings.Contains(page, `data-size="4000"`) {
		t.Error("the page does not know how much there is to load")
	}
	for encodings, packed := range map[string]bool{"gzip, deflate": true, "br, GZIP;q=0.5": true, "": false, "br": false, "gzip; q=0.0": false} {
		answer := get(site, filesOf(site)+wasmName, encodings)
		h := answer.Header()
		if (h.Get("Content-Encoding") == "gzip") != packed || (answer.Body.String() == game) == packed ||
			h.Get("Content-Length") != strconv.Itoa(answer.Body.Len()) || h.Get("Content-Type") != "application/wasm" ||
			!strings.Contains(h.Get("Cache-Control"), "immutable") || h.Get("Vary") != "Accept-Encoding" {
			t.Errorf("for %q: %d bytes with %v", encodings, answer.Body.Len(), h)
		}
	}
}

func TestAddressesChangeOnlyWithTheGame(t *testing.T) {
	old, same, fresh := siteWith(t, "one"), siteWith(t, "one"), siteWith(t, "two")
	if filesOf(old) != filesOf(same) || filesOf(old) == filesOf(fresh) {
		t.Errorf("the files are at %s, %s and %s", filesOf(old), filesOf(same), filesOf(fresh))
	}
	for _, path := range []string{filesOf(old) + wasmName, filesOf(fresh), filesOf(fresh) + "index.html", "/r/", "/other"} {
		if answer := get(fresh, path, ""); answer.Code != http.StatusNotFound || strings.Contains(answer.Header().Get("Cache-Control"), "immutable") {
			t.Errorf("%s: status %d, headers %v", path, answer.Code, answer.Header())
		}
	}
}

func TestPageSaysNothingOfTheCode(t *testing.T) {
	site := siteWith(t, "game")
	page := get(site, "/r/ABCD", "")
	if odd := get(site, `/r/%22%3E%3Cscript%3E?x=<b>`, ""); odd.Body.String() != page.Body.String() {
		t.Error("the page depends on the code")
	}
	for name, want := range map[string]string{
		"Content-Security-Policy": "default-src 'none'", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
	} {
		if got := page.Header().Get(name); !strings.Contains(got, want) {
			t.Errorf("%s is %q, want %q in it", name, got, want)
		}
	}
}

func TestUnbuiltPageSaysHowToGetOne(t *testing.T) {
	page := get(newSite(nil, nil, true), "/r/ABCD", "").Body.String()
	if !strings.Contains(page, "make build") || !strings.Contains(page, "Join with an invite") || strings.Contains(page, "<script") {
		t.Errorf("the page is\n%s", page)
	}
}

func TestWasmLeavesOutTheCommandLineAndTheServer(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "../../../cmd/backstep-wasm")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := list.Output()
	packages := strings.Fields(string(out))
	if err != nil || !slices.Contains(packages, "syscall/js") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	unwanted := regexp.MustCompile(`internal/(cli|server/web|portmap)$|/kong|nats-io|prometheus|goupnp`)
	for _, name := range packages {
		if unwanted.MatchString(name) {
			t.Errorf("the browser would download %s", name)
		}
	}
}
