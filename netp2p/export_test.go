package netp2p

import "time"

// Silence returns how long ago the peer was last heard.
func (l *Link) Silence() time.Duration { return l.silence() }
