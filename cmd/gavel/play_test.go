package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
)

func TestBashCompletesCommandsFlagsAndNames(t *testing.T) {
	t.Parallel()
	bash := testenv.Program(t, "bash")
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "grand bot"), "")
	for line, want := range map[string]string{
		"gavel rep":                        "replay",
		"gavel play --turn":                "--turn-ms",
		"gavel play gr":                    "greedy|grand bot",
		"gavel play --game p":              "punter",
		"gavel play --game punter --map i": "island",
		"gavel maps v":                     "validate",
	} {
		cmd := exec.Command(bash, "-c", `source <(gavel completion bash); COMP_WORDS=($0); COMP_CWORD=$((${#COMP_WORDS[@]}-1))
			_gavel gavel "${COMP_WORDS[COMP_CWORD]}"; IFS='|'; printf %s "${COMPREPLY[*]}"`, line)
		cmd.Dir = dir
		if got, err := cmd.CombinedOutput(); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v; want %q", line, got, err, want)
		}
	}
}
