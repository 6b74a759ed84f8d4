package handin

import (
	"errors"
	"path"
	"strings"

	"github.com/mattn/go-shellwords"
)

var (
	// starters are the files that can start a folder, in order of preference. Those for
	// Windows come first, so that one folder can also have a bot for other systems.
	starters = []string{"bot.exe", "bot.bat", "bot.cmd", "bot", "bot.py", "bot.js", "bot.jar", "punter.exe", "punter"}
	// runScripts and buildScripts are the scripts by which a folder says how it is run and built.
	runScripts   = []string{"run.bat", "run.cmd", "run.sh"}
	buildScripts = []string{"build.bat", "build.cmd", "compile.bat", "compile.cmd", "build.sh", "compile.sh"}
	// exeRuntime runs an .exe that a build has made. Windows needs none.
	exeRuntime []string
)

// startsBatch says whether this system runs .bat and .cmd files.
const startsBatch = true

func howToInstall(name string) string {
	source := map[string]string{
		"python": "python.org", "python3": "python.org", "node": "nodejs.org", "java": "adoptium.net", "go": "go.dev",
		"gcc": "msys2.org", "g++": "msys2.org", "make": "msys2.org", "rustc": "rustup.rs", "cargo": "rustup.rs",
		"git": "gitforwindows.org", "sh": "gitforwindows.org", "bash": "gitforwindows.org",
	}[name]
	if source != "" {
		return "install it, as from " + source + ", and open a new terminal"
	}
	return "install it, and open a new terminal"
}

// splitWith keeps backslashes, which separate folders here and escape nothing.
// They pass the parser as NUL, which no command can hold.
func splitWith(parser *shellwords.Parser, command string) ([]string, error) {
	words, err := parser.Parse(strings.ReplaceAll(command, `\`, "\x00"))
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "\x00", `\`)
	}
	return words, err
}

// scriptInterpreter returns the command that a file's #! line names, or nil.
func scriptInterpreter(file string) []string {
	if isBatch(file) {
		return nil
	}
	return interpreterIn(firstBytes(file, lineBytes))
}

// interpreterIn reads a #! line. Windows has no /usr/bin, so only the program's name counts.
func interpreterIn(head string) []string {
	line, _, _ := strings.Cut(head, "\n")
	line, found := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	for len(words) > 0 && (path.Base(words[0]) == "env" || words[0] == "-S") {
		words = words[1:]
	}
	if !found || len(words) == 0 {
		return nil
	}
	words[0] = path.Base(words[0])
	return words
}

func checkScript(head []byte) error {
	words := interpreterIn(string(head))
	if words == nil {
		return errors.New("its #! line names no interpreter")
	}
	_, err := Tool(words[0], "its #! line")
	return err
}
