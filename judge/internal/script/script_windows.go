package script

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sys/windows"

	"github.com/gavel-judge/gavel/internal/programs"
)

// Ext ends a script's name.
const Ext = ".cmd"

// stopIfFailed follows a command. A crash has a negative status, which
// "if errorlevel 1" would take for success.
const stopIfFailed = "if %errorlevel% neq 0 exit /b %errorlevel%"

// renamed are the programs that cmd would not find by their usual names.
var renamed = []string{"python", "python3", "sh", "bash", "make"}

// Of returns a script that runs commands which a person wrote, and stops at the
// first line that fails.
func Of(commands string) string {
	var lines []string
	for line := range strings.Lines(commands) {
		line = strings.TrimSpace(line)
		if word, _, _ := strings.Cut(line, " "); slices.Contains(renamed, word) {
			if path, err := programs.Find(word); err == nil {
				line = quotePath(path) + line[len(word):]
			}
		} else if strings.HasPrefix(word, "./") {
			line = filepath.FromSlash(word) + line[len(word):] // cmd takes a slash for the start of a flag.
		}
		if lines = append(lines, line); !strings.HasSuffix(line, "^") {
			lines = append(lines, stopIfFailed)
		}
	}
	return batch(lines...)
}

// Starting returns a script that starts a program with these words and then the
// script's own arguments. It does so in dir, unless that is "".
func Starting(dir string, words []string) string {
	program, err := programs.Find(words[0])
	if err != nil {
		program = words[0]
	}
	command := quotePath(program)
	for _, word := range words[1:] {
		command += " " + quoteArgument(word)
	}
	if dir == "" {
		return batch(command + " %*")
	}
	// Unlike cd, pushd also goes to another drive or to a shared folder.
	return batch("pushd "+quotePath(dir), stopIfFailed, command+" %*")
}

func batch(lines ...string) string {
	text := strings.Join(append(lines, "exit /b %errorlevel%"), "\r\n") + "\r\n"
	// cmd reads a script in its console's code page. chcp would swallow stdin.
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		text = `"%SystemRoot%\System32\chcp.com" 65001 <nul >nul` + "\r\n" + text
	}
	return "@echo off\r\n" + text
}

// quotePath quotes a path, which cannot hold a quote.
func quotePath(path string) string {
	return `"` + strings.ReplaceAll(filepath.FromSlash(path), "%", "%%") + `"`
}

// quoteArgument quotes a word for the program, and then hides from cmd all that it
// would act on. No line can hold a line break, so that becomes a space.
func quoteArgument(word string) string {
	word = windows.EscapeArg(strings.NewReplacer("\r", " ", "\n", " ").Replace(word))
	return strings.NewReplacer("%", "%%", "^", "^^", `"`, `^"`, "&", "^&", "|", "^|", "<", "^<", ">", "^>", "(", "^(", ")", "^)").Replace(word)
}

// PlainPath returns the path of a file in the form least likely to need quotes. The
// temporary folder is under the user's name, whose short form has no space.
func PlainPath(path string) string {
	dir, err := windows.UTF16PtrFromString(filepath.Dir(path))
	short := make([]uint16, windows.MAX_PATH)
	if err != nil {
		return path
	}
	if n, err := windows.GetShortPathName(dir, &short[0], windows.MAX_PATH); err != nil || n >= windows.MAX_PATH {
		return path
	}
	return filepath.Join(windows.UTF16ToString(short), filepath.Base(path))
}
