package paths

import (
	"io"
	"os"
)

// StartsAsProgram reports whether a file with these first bytes needs a run bit
// to be of use: it is a script with a #! line, or a binary for Linux or macOS.
func StartsAsProgram(head []byte) bool {
	start := string(head[:min(len(head), 4)])
	return len(start) >= 2 && start[:2] == "#!" || start == "\x7fELF" || start == "\xcf\xfa\xed\xfe"
}

// IsProgram is StartsAsProgram for an ordinary file's path.
func IsProgram(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 4)) // A short file is judged by what there is.
	return StartsAsProgram(head)
}
