// Package webrtc is the part of pion's API that netp2p's portable code uses. It
// is pion itself natively. In a browser it is a thin layer over the browser's own
// WebRTC, because pion's wasm port links its native ICE, DTLS and TLS, which
// would add a fifth to the download.
package webrtc
