// Package routes names the ways by which a link reaches its peer, and reports how
// each has fared. It makes no connection.
package routes

import (
	"context"
	"strings"
)

// Route is one such way. A lower one is better.
type Route uint8

// The routes.
const (
	Direct    Route = iota // WebRTC, from one machine to the other
	Relay                  // WebRTC, through a TURN server
	WebSocket              // the room's own connection to its server
)

func (r Route) String() string { return [...]string{"direct", "relay", "websocket"}[r] }

// MarshalText writes the route's name.
func (r Route) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Try is what came of one route.
type Try struct {
	Route Route `json:"route"`
	Works bool  `json:"works"`
	// Detail is a plain clause that says what was seen. It holds no address.
	Detail string `json:"detail"`
}

// Report has a Try for each route, the best first.
type Report []Try

func (r Report) String() string {
	clauses := make([]string, len(r))
	for i, try := range r {
		clauses[i] = try.Route.String() + ": " + try.Detail
	}
	return strings.Join(clauses, "; ")
}

type watcherKey struct{}

// Watch returns a context whose rooms call see whenever the report of the link to
// a seat changes. It is called on that link's goroutine, and must not wait.
func Watch(ctx context.Context, see func(seat int, r Report)) context.Context {
	return context.WithValue(ctx, watcherKey{}, see)
}

// Watcher returns the function given to Watch, or nil.
func Watcher(ctx context.Context) func(seat int, r Report) {
	see, _ := ctx.Value(watcherKey{}).(func(int, Report))
	return see
}

type webRTCOnlyKey struct{}

// WebRTCOnly returns a context whose rooms do not offer the WebSocket route.
// Tests use it.
func WebRTCOnly(ctx context.Context) context.Context {
	return context.WithValue(ctx, webRTCOnlyKey{}, true)
}

// IsWebRTCOnly reports whether ctx came from WebRTCOnly.
func IsWebRTCOnly(ctx context.Context) bool { return ctx.Value(webRTCOnlyKey{}) != nil }
