package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sys/windows"
)

// maxBatchLine is the longest command line that cmd.exe takes, in characters.
const maxBatchLine = 8191

// notForBatch holds the characters that no quoting gets through a batch file
// unchanged. cmd.exe ends the command at a line break, and expands what is between
// percent signs. It understands only a doubled quote, on which programs disagree.
const notForBatch = "\r\n%\""

// errNotForBatch refuses them.
const errNotForBatch = windows.ERROR_BAD_ARGUMENTS

// An invocation is a Command in the form that CreateProcess takes.
type invocation struct {
	// Both of these are absolute.
	path, dir string
	line      string
	env       []string
}

func invocationOf(c Command) (call invocation, err error) {
	if call.dir, err = filepath.Abs(c.Dir); err != nil {
		return call, err
	}
	// Windows would look for a relative path from the judge's folder.
	if filepath.VolumeName(c.Path) == "" && strings.IndexAny(c.Path, `\/`) != 0 {
		c.Path = filepath.Join(call.dir, c.Path)
	}
	// This also drops the dots and spaces that Windows ignores at the end of a name,
	// behind which a batch file could hide.
	if call.path, err = filepath.Abs(c.Path); err != nil {
		return call, err
	}
	call.env = c.Env
	if extension := strings.ToLower(filepath.Ext(call.path)); extension == ".bat" || extension == ".cmd" {
		return call.throughShell(c.Args[min(1, len(c.Args)):])
	}
	call.line = windows.ComposeCommandLine(c.Args)
	return call, nil
}

// throughShell has cmd.exe run a batch file. CreateProcess would do that too, but
// with the arguments quoted for an ordinary program, so that a&b would run b.
func (call invocation) throughShell(args []string) (invocation, error) {
	// cmd.exe would only print that it is missing, and exit.
	if _, err := os.Stat(call.path); err != nil {
		return call, err
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return call, err
	}
	if strings.ContainsAny(call.path+strings.Join(args, ""), notForBatch) {
		return call, errNotForBatch
	}
	command := `"` + call.path + `"`
	for _, arg := range args {
		command += " " + batchWord(arg)
	}
	// /d skips the user's start-up commands, /q keeps the file's own off stdout,
	// /v:off leaves "!" as text, and /s takes off just the outer quotes.
	call.path, call.line = filepath.Join(system, "cmd.exe"), `cmd.exe /d /q /e:on /v:off /s /c "`+command+`"`
	if len(windows.StringToUTF16(call.line)) > maxBatchLine {
		return call, windows.ERROR_FILENAME_EXCED_RANGE
	}
	return call, nil
}

// batchWord quotes an argument so that cmd.exe takes it for text, and so that a
// program gets it unchanged when the batch file passes it on with %*.
func batchWord(arg string) string {
	isSpecial := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`-_.:/\+`, r)
	}
	if arg != "" && !strings.ContainsFunc(arg, isSpecial) {
		return arg
	}
	// The program would take a backslash before the closing quote for an escape.
	return `"` + arg + arg[len(strings.TrimRight(arg, `\`)):] + `"`
}

// environmentBlock returns an environment as CreateProcess takes it: sorted by
// name, whatever the case, with a zero after each variable and one more at the end.
func environmentBlock(env []string) (block []uint16) {
	// This keeps the last of each name, and adds SYSTEMROOT, without which little works.
	env = (&exec.Cmd{Env: append([]string{}, env...)}).Environ()
	name := func(pair string) string {
		name, _, _ := strings.Cut(pair, "=")
		return strings.ToUpper(name)
	}
	slices.SortStableFunc(env, func(a, b string) int { return strings.Compare(name(a), name(b)) })
	for _, pair := range env {
		block = append(block, windows.StringToUTF16(pair)...)
	}
	return append(block, 0)
}
