package netbench

// Rival is what another library measured on one profile of the Full workload.
// docs/performance.md says how.
type Rival struct {
	ResimPerS, ResimInOrder float64
	BytesPerS, PacketsPerS  float64 // where packets may overtake
}

// Rivals returns the figures of GekkoNet and of the Go port of GGPO for a profile.
func Rivals(profile string) (gekkoNet, goPort Rival) {
	pair := map[string][2]Rival{
		"lan":       {{0, 0, 2704, 196}, {0, 0, 9096, 242}},
		"city":      {{0, 0, 3582, 231}, {0, 0, 9644, 241}},
		"continent": {{7.5, 9.6, 4278, 227}, {6.4, 9.2, 10893, 241}},
		"wifi":      {{2.1, 8.2, 3487, 214}, {0.9, 7.6, 9705, 241}},
		"ocean":     {{22.6, 26.3, 5104, 221}, {21.2, 25.8, 12649, 241}},
	}[profile]
	return pair[0], pair[1]
}
