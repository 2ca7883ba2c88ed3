// want package:"packages"

// Package marked has no Step, and is checked whole.
//
//determinism:check
package marked

func half(n int) int { return int(float64(n) / 2) } // want `uses a float`

/* want `needs a reason` */ //determinism:ok
func third(n int) int       { return int(float64(n) / 3) } // want `uses a float`

/* want `there is no directive //determinism:fine` */ //determinism:fine
func quarter(n int) int                               { return n / 4 }

/* want `does nothing here` */ //determinism:check
type plain struct{}
