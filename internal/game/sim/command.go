package sim

// Allows reports whether the command can be given with a numpad direction held.
func (c *Command) Allows(direction uint8) bool {
	return c.Directions == 0 || c.Directions>>direction&1 != 0
}

// Quickest returns the command for a move that has the shortest motion, and a
// direction to press it with that no earlier command of another move would take
// for its own. It returns nil if nothing asks for the move.
func (c *Character) Quickest(move int) (quickest *Command, direction uint8) {
	for i := range c.Commands {
		command := &c.Commands[i]
		path := command.Motion.Steps()
		if int(command.Move) != move || quickest != nil && len(path) >= len(quickest.Motion.Steps()) {
			continue
		}
		for _, digit := range [...]uint8{5, 2, 6, 4, 3, 1, 8, 9, 7} {
			if path != "" {
				digit = path[len(path)-1] - '0'
			}
			if command.Allows(digit) && !c.shadowed(i, digit) {
				quickest, direction = command, digit
				break
			}
		}
	}
	return quickest, direction
}

func (c *Character) shadowed(index int, direction uint8) bool {
	command := c.Commands[index]
	inAir := func(command Command) bool { return c.Moves[command.Move].Stance == Airborne }
	for _, earlier := range c.Commands[:index] {
		if earlier.Move != command.Move && earlier.Motion == command.Motion && earlier.Buttons == command.Buttons &&
			inAir(earlier) == inAir(command) && earlier.Allows(direction) && c.Moves[earlier.Move].Cost == 0 {
			return true
		}
	}
	return false
}
