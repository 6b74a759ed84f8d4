package process

// ExitStatus returns the status with which the program exited, once Ending has
// been called. It is -1 if a signal killed it, or if it has not ended.
func (p *Process) ExitStatus() int {
	if !p.gone || p.keeper.lost {
		return -1
	}
	return p.status.ExitStatus()
}

// Running reports whether the program is not known to have ended.
func (p *Process) Running() bool { return !p.gone }
