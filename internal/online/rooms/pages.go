//go:build !js

package rooms

import (
	"fmt"
	"net/http"
)

// Pages returns web, or if that is nil the one page of a server that has no others.
func Pages(web http.Handler) http.Handler {
	if web != nil {
		return web
	}
	mux := http.NewServeMux()
	// The answer is the same for every code, so it is no way to guess one.
	mux.HandleFunc("GET /r/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, "This is an invite to a game. Open the game, choose Join, and paste this page's address.")
	})
	return mux
}

// ServeAddress adds AddressPath to pages, for as long as public returns an address.
func ServeAddress(public func() string, pages http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if address := public(); address != "" && r.URL.Path == AddressPath {
			fmt.Fprint(w, address)
			return
		}
		pages.ServeHTTP(w, r)
	})
}
