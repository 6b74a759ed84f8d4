//go:build !linux

package sandbox

import (
	"errors"
	"syscall"
)

var errUnsupported = errors.New("it needs Linux: " + whereLinuxIs)

// A Cell cannot be had on this system.
type Cell struct{}

// New refuses.
func New(*Spec, Program) (*Cell, error) { return nil, errUnsupported }

// ClaimCore refuses.
func ClaimCore() (*Core, error) { return nil, errUnsupported }

// A Core cannot be had on this system.
type Core struct{ CPU int }

// Cores cannot be had on this system.
type Cores struct{}

// Unclaimed finds none.
func Unclaimed() (allowed, unclaimed *Cores) { return nil, nil }

// Nothing below is reached, since there is no Cell or Core.

func (*Core) Release()                         {}
func (*Cell) Cgroups() []string                { return nil }
func (*Cell) Open([]int) (Launch, error)       { return Launch{}, errUnsupported }
func (*Cell) Launched()                        {}
func (*Cores) Hold(int) error                  { return errUnsupported }
func (*Cell) Start(int) (int, error)           { return 0, errUnsupported }
func (*Cell) Freeze(bool) bool                 { return false }
func (*Cell) Frozen() bool                     { return false }
func (*Cell) Status() (status uint32, ok bool) { return 0, false }
func (*Cell) OverMemory() bool                 { return false }
func (*Cell) WorkspaceError() error            { return nil }
func (*Cell) HasWritten() bool                 { return false }
func (*Cell) Close()                           {}
func MapIDs(*syscall.SysProcAttr)              {}
func shownToAll(string) string                 { return "" }
func Thaw([]string)                            {}
func RemoveCgroups([]string)                   {}
