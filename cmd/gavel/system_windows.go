package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/gavel-judge/gavel/internal/badinput"
)

// errNoArena is nil on a system that may run an arena.
var errNoArena = badinput.Errorf("an arena runs its entrants' programs in the sandbox, which needs Linux: run it in WSL (wsl --install). From Windows, gavel submit --to URL enters an arena")

// prepareConsole has the console act on escapes, which it would otherwise print.
// Text needs nothing: Go writes it to a console as UTF-16, whatever the code page.
func prepareConsole() (restore func()) {
	var undo []func()
	for _, f := range []*os.File{os.Stdout, os.Stderr} {
		var mode uint32
		console := windows.Handle(f.Fd())
		if windows.GetConsoleMode(console, &mode) != nil {
			continue
		}
		if windows.SetConsoleMode(console, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) != nil {
			_ = os.Setenv("TERM", "dumb") // It is the legacy console. The name and the value are valid.
		}
		undo = append(undo, func() { _ = windows.SetConsoleMode(console, mode) })
	}
	return func() {
		// The two may be one console.
		for _, step := range slices.Backward(undo) {
			step()
		}
	}
}

// expandWildcards puts the files that match in the place of an argument with a *
// or a ?, which neither cmd nor PowerShell does. No file has those in its name.
// As in sh, an argument that matches nothing stays, and hidden files are left out.
func expandWildcards(args []string) (expanded []string) {
	for _, arg := range args {
		var files []string
		if strings.ContainsAny(arg, "*?") && !strings.HasPrefix(arg, "-") {
			files, _ = filepath.Glob(strings.ReplaceAll(arg, "[", "[[]")) // No other character can spoil a pattern.
			files = slices.DeleteFunc(files, func(file string) bool { return filepath.Base(file)[0] == '.' && filepath.Base(arg)[0] != '.' })
		}
		if len(files) == 0 {
			files = []string{arg}
		}
		expanded = append(expanded, files...)
	}
	return expanded
}

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

func openOnDesktop(address string) error {
	wide, err := windows.UTF16PtrFromString(address)
	if err == nil {
		err = windows.ShellExecute(0, nil, wide, nil, nil, windows.SW_SHOWNORMAL)
	}
	if err != nil {
		return fmt.Errorf("found no browser to start (%w; set BROWSER to name one)", err)
	}
	return nil
}
