package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gavel-judge/gavel/internal/testenv"
)

func readFile(t testing.TB, elements ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elements...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeFile(t testing.TB, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// protocolBlock returns the first block of that language in PROTOCOL.md.
func protocolBlock(t *testing.T, language string) string {
	t.Helper()
	_, rest, found := strings.Cut(readFile(t, "../../PROTOCOL.md"), "```"+language+"\n")
	block, _, _ := strings.Cut(rest, "```")
	if !found {
		t.Fatalf("PROTOCOL.md has no %s block", language)
	}
	return block
}

// playAsDocumented runs PROTOCOL.md's command with a bot, and returns seat 0's
// transcript. The limits are longer than the page's, for a busy machine.
func playAsDocumented(t *testing.T, dir, bot string) string {
	t.Helper()
	command := strings.Fields(strings.Replace(protocolBlock(t, "sh"), "bot.py", bot, 1))
	gavel(t, dir, append(command[1:], "--turn-ms", "50000", "--setup-ms", "500000")...)
	var seat0 strings.Builder
	for line := range strings.Lines(readFile(t, dir, "wire.txt")) {
		if strings.HasPrefix(line, "0") {
			seat0.WriteString(line)
		}
	}
	return strings.NewReplacer(`_ms":500000`, `_ms":5000`, `_ms":50000`, `_ms":500`).Replace(seat0.String())
}

func TestTheProtocolsPythonBotGivesItsTranscript(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "python3")
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "bot.py"), protocolBlock(t, "python"))
	if diff := cmp.Diff(protocolBlock(t, "text"), playAsDocumented(t, dir, "bot.py")); diff != "" {
		t.Error(diff)
	}
}

func TestTheProtocolsGoBotPlaysTheSameAndCanBeSubmitted(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "main.go"), protocolBlock(t, "go"))
	build := exec.Command(testenv.Program(t, "go"), "build", "-o", filepath.Join(dir, "mine"), filepath.Join(dir, "main.go"))
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	want := strings.NewReplacer(": ", ":", ", ", ",", "true}", `true,"reusable":true}`).Replace(protocolBlock(t, "text"))
	if diff := cmp.Diff(want, playAsDocumented(t, dir, "mine")); diff != "" {
		t.Error(diff)
	}
	for _, name := range []string{"red", "green", "blue"} {
		gavel(t, dir, "submit", "mine", "--name", name, "--to", "entries", "--turn-ms", "50000")
	}
	if out := gavel(t, dir, "contest", "entries", "--games", "2", "--out", "finale", "--turn-ms", "50000", "--json"); !strings.Contains(out, `"games":6,`) {
		t.Errorf("the finale printed %s", out)
	}
	gavel(t, dir, "replay", "--verify", "finale/games/5.jsonl")
}
