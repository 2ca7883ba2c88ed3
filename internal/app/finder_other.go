//go:build !darwin && !js

package app

// filesFromTheSystem has none: here a file comes as an argument of a new process.
func filesFromTheSystem() <-chan string { return nil }
