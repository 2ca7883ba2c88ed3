//go:build !js

package rooms

// Handle holds a Server and exports nothing. The public signaling.Server embeds
// one, so that this module, and no other, can get at what is behind it.
type Handle struct{ server *Server }

func (h Handle) behind() *Server { return h.server }

// Handle returns a handle on s.
func (s *Server) Handle() Handle { return Handle{s} }

// Behind returns the server of a Handle, or of anything that embeds one.
func Behind(h interface{ behind() *Server }) *Server { return h.behind() }
