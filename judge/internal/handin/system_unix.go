//go:build unix

package handin

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/gavel-judge/gavel/internal/text"
)

var (
	// starters are the files that can start a folder, in order of preference.
	starters = []string{"bot", "bot.py", "bot.js", "bot.jar", "punter"}
	// runScripts and buildScripts are the scripts by which a folder says how it is run and built.
	runScripts   = []string{"run.sh"}
	buildScripts = []string{"build.sh", "compile.sh"}
	// exeRuntime runs an .exe that a build has made, which can only be for .NET.
	exeRuntime = []string{"mono"}
)

// startsBatch says whether this system runs .bat and .cmd files.
const startsBatch = false

func howToInstall(name string) string {
	if debian := packages[name]; debian != "" {
		return "install it, as with apt install " + debian
	}
	return "install it"
}

func splitWith(parser *shellwords.Parser, command string) ([]string, error) {
	return parser.Parse(command)
}

// scriptInterpreter returns nil, since the kernel reads a #! line itself.
func scriptInterpreter(string) []string { return nil }

func checkScript(head []byte) error {
	line, _, _ := bytes.Cut(head[len("#!"):], []byte("\n"))
	if bytes.HasSuffix(line, []byte("\r")) {
		return errors.New("the script has Windows line endings (CRLF), which break its #! line: save it with LF endings")
	}
	words := strings.Fields(string(line))
	switch {
	case len(words) == 0:
		return errors.New("its #! line names no interpreter")
	case !isFile(words[0]):
		return fmt.Errorf("its #! line names %s, which is not on this machine", text.Line(words[0]))
	case filepath.Base(words[0]) == "env" && len(words) == 2 && !strings.HasPrefix(words[1], "-"):
		if _, err := exec.LookPath(words[1]); err != nil {
			return Errorf(MissingTool, "its #! line names %s, which is not installed or not on PATH", text.Line(words[1]))
		}
	}
	return nil
}
