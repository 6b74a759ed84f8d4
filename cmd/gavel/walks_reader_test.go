package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// A codeBlock is a fenced block of a page. Its fence reads ```LANGUAGE VERB=OBJECT,
// of which a browser shows nothing.
type codeBlock struct {
	line                   int
	language, verb, object string
	content                string
}

func codeBlocks(page []byte) []codeBlock {
	var blocks []codeBlock
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(page)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if fenced, ok := node.(*ast.FencedCodeBlock); ok && entering && fenced.Info != nil {
			b := codeBlock{line: 1 + bytes.Count(page[:fenced.Info.Segment.Start], []byte("\n")), content: string(fenced.Lines().Value(page))}
			b.language, b.verb, _ = strings.Cut(string(fenced.Info.Value(page)), " ")
			b.verb, b.object, _ = strings.Cut(b.verb, "=")
			blocks = append(blocks, b)
		}
		return ast.WalkContinue, nil
	})
	return blocks
}

// A reader does what a page of the manual says.
type reader struct {
	t           *testing.T
	page, gavel string
	dir         string    // the current folder
	at          codeBlock // the block being followed
	found       codeBlock // the latest find=
	printed     string    // by the latest block of commands
	linesSeen   int
}

// read follows blocks in order. From one marked needs=PROGRAM, the rest of the
// page is a subtest of that name, so a machine without it still checks the start.
func (r *reader) read(t *testing.T, blocks []codeBlock) {
	r.t = t
	for i, b := range blocks {
		if b.verb == "needs" {
			t.Run(b.object, func(t *testing.T) {
				testenv.Program(t, b.object)
				blocks[i].verb, blocks[i].object = "", ""
				r.read(t, blocks[i:])
			})
			return
		}
		r.follow(b)
	}
}

// follow does what one block says:
//
//	sh                   run each line, and expect exit status 0
//	sh exit=N            the same, and expect N
//	text                 expect these lines from the latest commands, in order; "…" is any text
//	LANGUAGE write=FILE  save this file
//	LANGUAGE find=FILE   find this text, which the file must have once
//	LANGUAGE replace     put this in the place of what was found
//
// Any other block is an illustration.
func (r *reader) follow(b codeBlock) {
	r.at = b
	switch {
	case b.verb == "write":
		path := filepath.Join(r.dir, b.object)
		r.must(os.MkdirAll(filepath.Dir(path), 0o755))
		writeFile(r.t, path, b.content)
	case b.verb == "find":
		r.found = b
	case b.verb == "replace":
		path := filepath.Join(r.dir, r.found.object)
		old := readFile(r.t, path)
		if n := strings.Count(old, r.found.content); n != 1 {
			r.fail("%s has the text to replace %d times:\n%s", r.found.object, n, r.found.content)
		}
		writeFile(r.t, path, strings.Replace(old, r.found.content, b.content, 1))
	case b.language == "sh" && (b.verb == "" || b.verb == "exit"):
		r.printed = ""
		for command := range strings.Lines(b.content) {
			r.run(strings.TrimSpace(command), cmp.Or(b.object, "0"))
		}
	case b.verb != "":
		r.fail("a reader cannot %q", b.verb)
	case b.language == "text":
		if missing := firstMissing(b.content, r.printed); missing != "" {
			r.t.Errorf("%s:%d: the page shows\n%s\nbut the commands printed\n%s", r.page, b.line, missing, r.printed)
		}
		r.linesSeen += strings.Count(b.content, "\n")
	}
}

var (
	// portableCommand matches what sh, zsh, cmd.exe and PowerShell all split
	// into the same words. Of its redirections, PowerShell lacks "<".
	portableCommand = regexp.MustCompile(`^[a-z]+( ([\w.,/:=-][\w.,/:=~-]*|"[\w .,/:={}-]+"))*( [<>] [\w./]+)?$`)
	commandWord     = regexp.MustCompile(`"[^"]*"|\S+`)
)

func (r *reader) run(command, wantStatus string) {
	if !portableCommand.MatchString(command) {
		r.fail("not every shell reads this command alike: %s", command)
	}
	// The README's two commands are for a clone, and one of them is running now.
	if command == "go test ./..." {
		return
	}
	words := commandWord.FindAllString(strings.Replace(command, "go run ./cmd/gavel", "gavel", 1), -1)
	for i := range words {
		words[i] = strings.Trim(words[i], `"`)
	}
	if words[0] == "cd" {
		r.dir = filepath.Join(r.dir, words[1])
		return
	}
	var redirection, file string
	if i := slices.IndexFunc(words, func(word string) bool { return word == "<" || word == ">" }); i >= 0 {
		words, redirection, file = words[:i], words[i], filepath.Join(r.dir, words[i+1])
	}
	var printed, redirected bytes.Buffer
	cmd := r.command(words)
	cmd.Stdout, cmd.Stderr = &printed, &printed
	switch redirection {
	case "<":
		cmd.Stdin = strings.NewReader(readFile(r.t, file))
	case ">":
		cmd.Stdout = &redirected
	}
	err := cmd.Run()
	r.t.Logf("%s\n%s", command, &printed)
	if status := strconv.Itoa(statusOf(err)); status != wantStatus {
		r.fail("%s: the exit status is %s, not %s (%v)", command, status, wantStatus, err)
	}
	if redirection == ">" {
		writeFile(r.t, file, redirected.String())
	}
	r.printed += printed.String()
}

// playing are the commands that run a clock, which a busy machine must not decide.
var playing = []string{"check", "contest", "grade", "league", "match", "play", "submit", "tune"}

func (r *reader) command(words []string) *exec.Cmd {
	var cmd *exec.Cmd
	switch words[0] {
	case "gavel":
		if slices.Contains(playing, words[1]) && !slices.Contains(words, "--resume") {
			words = slices.Concat(words, patient)
		}
		cmd = exec.Command(r.gavel, words[1:]...)
	case "git":
		cmd = exec.Command("git", words[1:]...)
	default:
		r.fail("a reader may not have %s", words[0])
	}
	cmd.Dir = r.dir
	cmd.Env = append(os.Environ(), "BROWSER=no-browser",
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=reader", "GIT_COMMITTER_NAME=reader", "EMAIL=reader@example.org")
	return cmd
}

func (r *reader) must(err error) {
	if err != nil {
		r.fail("%v", err)
	}
}

func (r *reader) fail(format string, args ...any) {
	r.t.Fatalf("%s:%d: %s", r.page, r.at.line, fmt.Sprintf(format, args...))
}

// varying is what differs from run to run: a duration, or the time in a file's name.
var varying = regexp.MustCompile(`[\d.,]+ ms\b|\d{8}-\d{6}(-\d+)?`)

// firstMissing returns the first of the shown lines that was not printed after
// those before it, or "". Spacing, times and the slant of slashes may differ.
func firstMissing(shown, printed string) string {
	plain := func(line string) string {
		line = strings.Join(strings.Fields(strings.ReplaceAll(line, `\`, "/")), " ")
		return varying.ReplaceAllString(line, "0 ms")
	}
	rest := strings.Split(printed, "\n")
	for line := range strings.Lines(shown) {
		want := plain(line)
		if want == "" || want == "…" {
			continue
		}
		pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*") + "$")
		i := slices.IndexFunc(rest, func(got string) bool { return pattern.MatchString(plain(got)) })
		if i < 0 {
			return line
		}
		rest = rest[i+1:]
	}
	return ""
}
