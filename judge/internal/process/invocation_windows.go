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

// errLineBreak refuses an argument at which cmd.exe would end the command.
const errLineBreak = windows.ERROR_BAD_ARGUMENTS

// percentVariable holds a percent sign. On cmd.exe's command line nothing can quote
// one, but what a variable expands to is not expanded again.
const percentVariable = "GAVEL_PERCENT"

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
	words := []string{`"` + call.path + `"`}
	for _, arg := range args {
		if strings.ContainsAny(arg, "\r\n") {
			return call, errLineBreak
		}
		words = append(words, batchWord(arg))
	}
	command := strings.Join(words, " ")
	if strings.Contains(command, "%") {
		command = strings.ReplaceAll(command, "%", "%"+percentVariable+"%")
		call.env = append(slices.Clip(call.env), percentVariable+"=%")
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
	// A quote is doubled, which keeps cmd.exe inside the quotes. So are the
	// backslashes before one, which the program would take for escapes.
	parts := strings.Split(arg, `"`)
	for i, part := range parts {
		parts[i] += part[len(strings.TrimRight(part, `\`)):]
	}
	return `"` + strings.Join(parts, `""`) + `"`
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
