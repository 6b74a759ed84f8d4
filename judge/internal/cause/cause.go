// Package cause names what lies behind a fault, where the cure depends on it.
// A cause is known while a game is played, and no replay stores it.
package cause

// A Cause tells apart faults of one kind.
type Cause int

// The causes.
const (
	// Unknown is for a fault whose kind says all that is known.
	Unknown Cause = iota
	// Slow is a timeout of a bot that was busy or asleep, or had not read the request.
	Slow
	// Speaks2017 is a fault of a 2017 entry that was not given as one.
	Speaks2017
	// Unbuilt is the crash of a bot whose source did not build.
	Unbuilt
	// SecondAnswer marks each later reply, at fault or not, of a bot that has
	// answered a request twice in this game.
	SecondAnswer
)
