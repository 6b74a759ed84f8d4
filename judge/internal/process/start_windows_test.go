package process_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/judge/internal/process"
)

// describe prints its arguments and a variable.
func describe(args []string) { fmt.Printf("%q %s\n", args, os.Getenv("GAVEL_TEST")) }

func outputOf(t *testing.T, c process.Command) string {
	t.Helper()
	r := start(t, newPool(t), c)
	defer r.Kill(r)
	r.await("", process.Closed)
	return r.stdout() + r.streams[process.Stderr].String()
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestArgumentsAndVariablesArriveAsTheyAre(t *testing.T) {
	t.Parallel()
	args := []string{"", "a b", `"`, `a\"b`, `C:\my bot\`, "a&b|c>d", "%PATH%", "two\nlines", "żółw 🐢"}
	c := inRole("describe", args...)
	c.Env = []string{"gavel_test=first", "GAVEL_TEST=żółw"}
	c.Dir, c.Path = filepath.Split(c.Path)
	if got, want := outputOf(t, c), fmt.Sprintf("%q żółw\n", args); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestABatchFilesArgumentsStayText(t *testing.T) {
	t.Parallel()
	// It has no "@echo off", and yet its commands must not show.
	script := `"` + scripted().Path + "\" describe %*\r\n"
	for name, args := range map[string][]string{
		"bot.bat":          {"plain", "", "a b", `C:\my bot\`, "x=1,2;3"},
		`my bots\BOT.CMD`:  {"a&echo b", "c|d", "e>f", "(g)", "h^i", "!PATH!"},
		`R&D (1)\bot.cmd`:  {"żółw"},
		"trailing.bat . .": {"a&echo b"},
	} {
		path := writeFile(t, name, script)
		c := process.Command{Path: path, Args: append([]string{path}, args...), Dir: filepath.Dir(path), Env: os.Environ()}
		if got, want := outputOf(t, c), fmt.Sprintf("%q \n", args); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestABatchFilesStatusIsItsOwn(t *testing.T) {
	t.Parallel()
	path := writeFile(t, "bot.bat", "exit /b 7\r\n")
	r := start(t, newPool(t), process.Command{Path: path, Args: []string{path}})
	defer r.Kill(r)
	if r.await("", process.Closed); r.Ending(r) != "exited with status 7" {
		t.Errorf("it %s", r.Ending(r))
	}
}

func TestRefusalsAreTheBotsAndSayWhy(t *testing.T) {
	t.Parallel()
	batch, lost := writeFile(t, "bot.bat", ""), scripted()
	lost.Dir = filepath.Join(t.TempDir(), "gone")
	for _, c := range []struct {
		command process.Command
		want    string
	}{
		{process.Command{Path: `C:\no such bot.exe`, Args: []string{"bot"}}, ""},
		{process.Command{Path: `C:\no such bot.bat`, Args: []string{"bot"}}, ""},
		{process.Command{Path: writeFile(t, "bot.exe", "no program"), Args: []string{"bot"}}, "not a program for this version of Windows"},
		{process.Command{Path: batch, Args: []string{batch, "a\necho b"}}, "cannot hold"},
		{process.Command{Path: batch, Args: []string{batch, `"&echo b`}}, "cannot hold"},
		{process.Command{Path: batch, Args: []string{batch, "%PATH%"}}, "cannot hold"},
		{process.Command{Path: writeFile(t, "%OS%.bat", ""), Args: []string{"bot"}}, "cannot hold"},
		{process.Command{Path: batch, Args: []string{batch, strings.Repeat("a", 8200)}}, "8191 for a batch file"},
		{scripted("print=a\x00b"), ""},
		{lost, "its folder is missing"},
	} {
		if _, err := newPool(t).Start(c.command); !errors.As(err, new(*process.StartError)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.command.Path, err, c.want)
		}
	}
}

func TestAFileStillOpenForWritingStarts(t *testing.T) {
	t.Parallel()
	c := scripted("print=started")
	program, err := os.ReadFile(c.Path)
	if err != nil {
		t.Fatal(err)
	}
	// Like what "go build -o bot" writes, it has no extension.
	c.Path = writeFile(t, "bot", string(program))
	f, err := os.OpenFile(c.Path, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(100*time.Millisecond, func() { f.Close() })
	if got := outputOf(t, c); got != "started\n" {
		t.Errorf("it wrote %q", got)
	}
}
