// Package match plays matches without a window: on one machine, or online from
// the invite to the goodbye. It joins the simulation, rollback, the links to
// the peers, the recording and the bots, so that the window, a headless bot and
// the tests all run the same code.
//
// A Party and a Match belong to one goroutine, which passes in the time and is
// never blocked. The package draws nothing and reads no device.
package match
