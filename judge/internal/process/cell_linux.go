package process

import "github.com/gavel-judge/gavel/judge/internal/sandbox"

// Cell returns the bot's sandbox, or nil if it is not confined.
func (p *Process) Cell() *sandbox.Cell { return p.cell }
