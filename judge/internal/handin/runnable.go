package handin

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/internal/text"
)

// machines are the processors whose Linux binaries each architecture runs.
var machines = map[string][]elf.Machine{
	"amd64":   {elf.EM_X86_64, elf.EM_386},
	"arm64":   {elf.EM_AARCH64, elf.EM_ARM},
	"riscv64": {elf.EM_RISCV},
}

// lineBytes is how much of a #! line counts, as on Linux.
const lineBytes = 256

// CheckRunnable says why a file cannot be started, which the kernel's own
// "exec format error" and "no such file" do not.
func CheckRunnable(path string) error {
	if path = programs.Named(path); !isFile(path) {
		return errors.New("it is not an ordinary file")
	}
	f, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("it cannot be read: %w", text.Cause(err))
	}
	defer f.Close()
	head := make([]byte, lineBytes)
	n, _ := io.ReadFull(f, head) // A short file is judged by what there is.
	if n == 0 {
		return errors.New("the file is empty")
	}
	if IsInterpreted(path) {
		_, err := Invoke(path, nil, "")
		return err
	}
	if err := checkFormat(f, head[:n]); err != nil {
		return err
	}
	if !paths.MayRun(path) {
		return fmt.Errorf("it is not executable: run chmod +x %s", text.Shell(filepath.Base(path)))
	}
	return nil
}

func checkFormat(f *os.File, head []byte) error {
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return bytes.HasPrefix(head, []byte(p)) })
	}
	extension := strings.ToLower(filepath.Ext(f.Name()))
	switch {
	case isBatch(f.Name()) && !starts("#!"):
		return requireSystem("windows", "Windows")
	case starts("#!"):
		return checkScript(head)
	case starts(text.BOM + "#!"):
		return errors.New("the script starts with a byte-order mark, which hides its #! line: save it as UTF-8 without one")
	case starts(elf.ELFMAG):
		return checkELF(f)
	case extension == ".class":
		return errors.New("it is a Java class: pack it in a jar with a Main-Class")
	case starts("\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"):
		return requireSystem("darwin", "macOS")
	case starts("MZ"):
		return requireSystem("windows", "Windows")
	case starts("PK\x03\x04", "\x1f\x8b"):
		return errors.New("it is a document or a compressed file, and holds no program that gavel can unpack")
	case starts("%PDF-"):
		return errors.New("it is a PDF document, not a program: hand in the code too")
	case IsSource(f.Name()):
		return errors.New("it is source code, so it cannot be run with arguments: give the file alone, or a folder with a bot.toml")
	case NeedsCompiler(f.Name()):
		return errors.New(`it is source code that gavel does not know how to build: give a folder with a bot.toml that has build = "…" and run = "…"`)
	case bytes.IndexByte(head, 0) < 0:
		return errors.New("it is text without a #! line: start a script with one, such as #!/usr/bin/env python3")
	}
	return errors.New("it is not a program in any format that this machine runs")
}

func requireSystem(goos, name string) error {
	if runtime.GOOS == goos {
		return nil
	}
	return fmt.Errorf("it is a %s program: give its source, which gavel builds, or build it for %s/%s", name, runtime.GOOS, runtime.GOARCH)
}

func checkELF(f *os.File) error {
	if err := requireSystem("linux", "Linux"); err != nil {
		return err
	}
	binary, err := elf.NewFile(f)
	if err != nil {
		return errors.New("the binary is damaged or cut off: build or copy it again")
	}
	if own, known := machines[runtime.GOARCH]; known && !slices.Contains(own, binary.Machine) {
		return fmt.Errorf("it is built for another processor (%s): build it for linux/%s",
			strings.ToLower(strings.TrimPrefix(binary.Machine.String(), "EM_")), runtime.GOARCH)
	}
	if binary.OSABI != elf.ELFOSABI_NONE && binary.OSABI != elf.ELFOSABI_LINUX {
		return requireSystem("", strings.TrimPrefix(binary.OSABI.String(), "ELFOSABI_"))
	}
	if binary.Type != elf.ET_EXEC && binary.Type != elf.ET_DYN {
		return errors.New("it is an object file: link it into a program")
	}
	for _, segment := range binary.Progs {
		if segment.Type != elf.PT_INTERP {
			continue
		}
		name, _ := io.ReadAll(io.LimitReader(segment.Open(), 4096))
		if loader := strings.TrimRight(string(name), "\x00"); !isFile(loader) {
			return fmt.Errorf("it needs the loader %s, which is not on this machine: link it statically", text.Line(loader))
		}
	}
	return nil
}

func isBatch(file string) bool { return extension(file) == ".bat" || extension(file) == ".cmd" }

// IsForWindows reports whether a file is a program that only Windows runs.
func IsForWindows(file string) bool {
	start := head(file)
	return isBatch(file) && !strings.HasPrefix(start, "#!") || strings.HasPrefix(start, "MZ") && isBinary(file) && languageOf(file) == nil
}
