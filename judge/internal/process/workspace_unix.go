//go:build unix

package process

// WorkspaceError says why a confined program's workspace was not saved,
// although the program succeeded. It must be asked before Kill.
func (p *Process) WorkspaceError() error {
	if p.cell == nil {
		return nil
	}
	return p.cell.WorkspaceError()
}

// HasWritten reports whether a confined program has files beside itself that a
// new start would not have.
func (p *Process) HasWritten() bool { return p.cell != nil && p.cell.HasWritten() }
