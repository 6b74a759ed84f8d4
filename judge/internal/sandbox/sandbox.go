// Package sandbox confines a bot with bubblewrap, seccomp, resource limits
// and, where they are granted, cgroups. It prepares a Cell and controls it;
// starting and killing bubblewrap is left to the caller.
//
// Bubblewrap does not start the bot itself, but a warden: a copy of this
// executable that is process 1 of the sandbox. The warden puts the limits on
// the bot alone, reports its exact end, and watches its memory where no cgroup
// does. Importing the package is enough for a program to serve as its own warden.
package sandbox

import (
	"errors"
	"syscall"
)

// A Spec says how a program is confined. Its paths are absolute, and are the
// same inside as outside.
type Spec struct {
	// Memory is the most bytes that the program may use.
	Memory int64
	// Files are the bot's own files and folders. It may write in the folders,
	// beside the files and where it starts, but none of that is seen outside. A
	// program that is not among them is a runtime, and is shown with its libraries.
	Files []string
	// Workspace, if set, is a folder to build in. The program gets a copy, which
	// like its scratch folder may grow to Memory, and sees the system's headers.
	// If it exits with status 0, what it leaves replaces the folder's contents,
	// apart from special files and links that lead elsewhere.
	Workspace string
	// Toolchain is shown read-only: a folder whole, and a program with its
	// installation and on PATH.
	Toolchain []string
	// Env adds to the environment, or overrides it, with KEY=value pairs.
	Env []string
	// OwnCore is for a bot that runs while the others of its game do.
	OwnCore bool
	// AnyCore is for a program that is on no clock. It claims no core, and may use all.
	AnyCore bool
	// Again, if set, says that the program is likely to be started again, so that
	// its next sandbox may be made beforehand. It must change whenever Files do.
	Again string
}

// AnyCPU stands for the processor of a Spec with AnyCore.
const AnyCPU = -1

// A Program is what to run in a cell.
type Program struct {
	Path string
	// Args includes the program's own name.
	Args []string
	Dir  string
}

// A Launch is how to start bubblewrap for a cell.
type Launch struct {
	Args []string
	// Files become its descriptors, from 0 on.
	Files []int
	// MapIDs asks for it to be started with MapIDs.
	MapIDs bool
}

// An ExecError says that the sandbox works, but the kernel would not run the
// program in it.
type ExecError struct{ Errno syscall.Errno }

func (r *ExecError) Error() string { return r.Errno.Error() }

// ErrWorkspaceTooLarge says that a program left more in its workspace than may
// be saved. Unlike other failures to save it, that is the program's doing.
var ErrWorkspaceTooLarge = errors.New("it left files that are larger than its memory limit, or nested too deep")

// The causes for which a machine cannot make a sandbox, each with its cure.
var (
	ErrNoBubblewrap  = errors.New("bwrap is not on PATH: install the package bubblewrap, 0.8 or later (apt install bubblewrap, dnf install bubblewrap, or from conda-forge)")
	ErrOldBubblewrap = errors.New("install bubblewrap 0.8 or later")
	ErrNoNamespaces  = errors.New("this system or container restricts user namespaces, and docs/sandbox.md says how to allow them")
)
