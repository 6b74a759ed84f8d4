package version

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// commitFormat has git print a commit's hash, its time, and the nearest tag.
const commitFormat = "%H %ct %(describe:tags=true,match=v[0-9]*)"

// archiveStamp is a placeholder for commitFormat. "git archive" fills it in, as
// .gitattributes tells it to.
//
//go:embed archive.txt
var archiveStamp string

// parseCommit reads a line in commitFormat. Any other gives no version.
func parseCommit(line string) build {
	var commit, described string
	var seconds int64
	if n, _ := fmt.Sscan(line, &commit, &seconds, &described); n < 2 {
		return build{}
	}
	tag := regexp.MustCompile(`-\d+-g[0-9a-f]+$`).ReplaceAllString(described, "")
	if semver.Canonical(tag) != tag {
		tag = ""
	}
	if tag != "" && tag == described {
		return build{version: tag, commit: commit}
	}
	return build{version: module.PseudoVersion(semver.Major(tag), tag, time.Unix(seconds, 0), short(commit)), commit: commit}
}

// sourceRoot returns the folder of the module that this was built from, or ""
// after a build with -trimpath.
func sourceRoot() string {
	_, file, _, _ := runtime.Caller(0)
	if !filepath.IsAbs(file) {
		return ""
	}
	return filepath.Join(filepath.Dir(file), "..", "..")
}

func isWorktree(root string) bool {
	info, err := os.Stat(filepath.Join(root, ".git"))
	return err == nil && !info.IsDir()
}

// fromCheckout asks git which commit was checked out when this executable was
// built. The build counts as dirty if the files are not that commit's now.
func fromCheckout(root string) build {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	git := func(args ...string) *exec.Cmd {
		// With --git-dir, git does not look for a repository in the folders above.
		return exec.CommandContext(ctx, "git", append([]string{"-C", root, "--git-dir=.git", "--no-optional-locks"}, args...)...)
	}
	line, _ := git("log", "-1", "--no-show-signature", "--format="+commitFormat, headWhenBuilt(), "--").Output() // A failure gives no line.
	b := parseCommit(string(line))
	b.dirty = b.commit != "" && git("diff", "--quiet", b.commit, "--").Run() != nil
	return b
}

// headWhenBuilt names the commit by the date of the executable, since the
// checkout may have moved on.
func headWhenBuilt() string {
	path, _ := os.Executable() // Then Stat fails too.
	info, err := os.Stat(path)
	// "go run" has just found its executable up to date, however old it is. It
	// keeps one in a temporary folder called exe, or in its cache in HASH-d.
	if folder := filepath.Base(filepath.Dir(path)); err != nil || folder == "exe" || strings.HasSuffix(folder, "-d") {
		return "HEAD"
	}
	return "HEAD@{" + strconv.FormatInt(info.ModTime().Unix(), 10) + "}"
}

// downloadedCommit returns the commit that Go noted in its module cache when it
// downloaded the module to root, or "".
func downloadedCommit(root, version string) string {
	info, _ := debug.ReadBuildInfo() // The version came from it.
	path, _ := module.EscapePath(info.Main.Path)
	cache := strings.TrimSuffix(root, filepath.FromSlash(path+"@"+version))
	data, _ := os.ReadFile(filepath.Join(cache, "cache", "download", path, "@v", version+".info"))
	var note struct{ Origin struct{ Hash string } }
	_ = json.Unmarshal(data, &note) // The cache may have been cleaned since.
	return note.Origin.Hash
}
