package content

import (
	"errors"
	"strconv"
	"strings"

	"github.com/backstep-game/backstep/internal/game/look"
	"github.com/backstep-game/backstep/internal/text/tomlfile"
)

// readLook returns the encoding of a look table, which may be left out.
func readLook[T interface {
	Validate() error
	Encode() string
}](v tomlfile.Value) string {
	var table T
	if v.Decode(&table) != nil {
		return ""
	}
	if fault, ok := errors.AsType[*look.Error](table.Validate()); ok {
		for step := range strings.SplitSeq(fault.Key, ".") {
			if index, err := strconv.Atoi(step); err == nil {
				v = v.Items()[index]
			} else {
				v = v.Get(step)
			}
		}
		v.Failf("%s", fault.Problem)
	}
	return table.Encode()
}

func readPose(v tomlfile.Value) string {
	if !v.Exists() {
		return ""
	}
	names := make([]string, len(look.AllPoses))
	for i, pose := range look.AllPoses {
		names[i] = string(pose)
	}
	return names[v.Choice(names...)]
}
