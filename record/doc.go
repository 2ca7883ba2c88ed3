// Package record keeps the matches of any [rollback] game, and says where two
// machines parted: on which frame, and in which fields.
//
// Use [NewSession] in place of rollback.NewSession. It records, and after a desync it
// swaps evidence with the other peers in the packets that you already carry:
//
//	session, err := record.NewSession(game, start, sessionConfig, record.Config{Game: "tag", Out: file})
//	if err != nil {
//		return err
//	}
//	defer session.Close()
//	// and after each Tick:
//	if report := session.Report(); report != nil {
//		fmt.Println(report)
//	}
//
// Package party does the same, given a RecordDir. A [Writer] records anything else that
// confirms frames, such as a referee.
//
// A recording describes its own inputs and names the fields of the states that it
// holds, so "backstep replay diff", "log", "state" and "inspect" work on it with none
// of the game's code. Only [Verify] needs that. Every later release reads these files,
// which docs/formats.md describes.
//
// States are read by reflection, unexported fields too, but for those tagged
// `checksum:"-"`. Write the package's structs with field names, since later releases
// may add fields.
package record
