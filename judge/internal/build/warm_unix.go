//go:build unix

package build

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gavel-judge/gavel/judge/internal/cache"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/script"
)

var goImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:import\s+)?(?:[\w.]+\s+)?"([a-z][a-z0-9/]*)"\s*(?://.*)?$`)
})

// warming lets one build at a time compile the standard library for all.
var warming sync.Mutex

// warmGo compiles the standard packages that a hand-in imports, which each build
// in the sandbox would otherwise do afresh. No code of the hand-in's is compiled,
// and the sandbox cannot write to the result, so no hand-in can spoil it for
// another. It returns the folder to show, and the line that makes Go use it.
// A failure only costs time.
func (r *recipe) warmGo(ctx context.Context) (show []string, line string) {
	tool, toolErr := findGo(ctx)
	dir, err := cache.Dir("go")
	if toolErr != nil || err != nil {
		return nil, ""
	}
	if packages := r.standardImports(filepath.Join(tool.show[0], "src")); len(packages) > 0 {
		warming.Lock()
		defer warming.Unlock()
		_, _ = run(ctx, process.Command{
			Path: tool.program, Args: append([]string{"go", "build"}, packages...), Dir: "/",
			Env: append([]string{"GOCACHE=" + dir, "GOENV=off", "HOME=" + dir, "PATH=" + os.Getenv("PATH")}, offline...),
		})
	}
	return []string{dir}, fmt.Sprintf(`export GOCACHE="$TMPDIR/.go"; mkdir "$GOCACHE"; cp -Rs %s/?? "$GOCACHE" 2>/dev/null || :`, script.Quote(dir))
}

func (r *recipe) standardImports(library string) (packages []string) {
	_ = r.Walk(func(name string, entry fs.DirEntry) error {
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || !entry.Type().IsRegular() {
			return nil
		}
		source, _ := os.ReadFile(filepath.Join(r.Root, name))
		for _, match := range goImport().FindAllSubmatch(source, -1) {
			pkg := path.Clean(string(match[1]))
			files, _ := fs.Glob(os.DirFS(library), pkg+"/*.go")
			if len(files) > 0 && !strings.HasPrefix(pkg, "cmd") && !slices.Contains(packages, pkg) {
				packages = append(packages, pkg)
			}
		}
		return nil
	})
	return packages
}
