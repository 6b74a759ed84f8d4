package process

// WorkspaceError says why a confined program's workspace was not saved,
// although the program succeeded. It must be asked before Kill.
func (p *Process) WorkspaceError() error {
	if p.cell == nil {
		return nil
	}
	return p.cell.WorkspaceError()
}
