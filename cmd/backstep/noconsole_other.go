//go:build !windows

package main

// runWithoutConsole is needed only on Windows. Other desktops log standard error.
func runWithoutConsole([]string) (status int, ran bool) { return 0, false }
