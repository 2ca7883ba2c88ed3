module mygame

go 1.26.0

require github.com/backstep-game/backstep v0.0.0

replace github.com/backstep-game/backstep => ../../..
