package version

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/gavel-judge/gavel/internal/testenv"
)

func TestParseCommit(t *testing.T) {
	const commit = "0123456789abcdef0123456789abcdef01234567 1800000000 "
	for line, want := range map[string]string{
		commit:                           "v0.0.0-20270115080000-0123456789ab",
		commit + "v1.2.0\r\n":            "v1.2.0+0123456789ab",
		commit + "v1.2.0-3-g0123456":     "v1.2.1-0.20270115080000-0123456789ab",
		commit + "v1.2.0-rc.1":           "v1.2.0-rc.1+0123456789ab",
		commit + "v1":                    "v0.0.0-20270115080000-0123456789ab",
		commit + "%(describe:tags=true)": "v0.0.0-20270115080000-0123456789ab", // from a git before 2.35
		"$Format:" + commitFormat + "$":  Unknown,
		"":                               Unknown,
	} {
		if got := parseCommit(line).String(); got != want {
			t.Errorf("%q gives %s, not %s", line, got, want)
		}
	}
}

// A project is a repository with this package, and a program that prints its version.
type project struct {
	*testing.T
	dir string
	env []string
}

const projectPath = "example.com/probe"

func newProject(t *testing.T) *project {
	testenv.Program(t, "git")
	testenv.Program(t, "go")
	p := &project{t, filepath.Join(t.TempDir(), "clone"), append(os.Environ(), "GOFLAGS=-buildvcs=auto -modcacherw", "GOPROXY=off", "GONOSUMDB=*",
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@a", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@a")}
	for _, name := range []string{"internal/version/version.go", "internal/version/source.go", ".gitattributes", "go.sum"} {
		data, err := os.ReadFile("../../" + name)
		p.check(err)
		p.write(filepath.Join(p.dir, name), string(data))
	}
	stamp := "$Format:" + commitFormat + "$\n"
	if archiveStamp != stamp && parseCommit(archiveStamp).version == "" {
		t.Errorf("archive.txt should be %q", stamp)
	}
	p.write(p.dir+"/internal/version/archive.txt", stamp)
	p.write(p.dir+"/go.mod", "module "+projectPath+"\n\ngo 1.26.0\n\nrequire "+p.run(".", "go", "list", "-m", "golang.org/x/mod")+"\n")
	p.write(p.dir+"/main.go", `package main; import "`+projectPath+`/internal/version"; func main() { println(version.Find()) }`)
	p.run(p.dir, "git", "init", "-q")
	p.run(p.dir, "git", "add", ".")
	return p
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) write(path, data string) {
	p.check(os.MkdirAll(filepath.Dir(path), 0o755))
	p.check(os.WriteFile(path, []byte(data), 0o644))
}

func (p *project) run(dir, program string, args ...string) string {
	p.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, p.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s %s: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// commit commits in dir at the start of a year, and returns the short hash.
func (p *project) commit(dir string, year int) string {
	p.env = append(p.env, fmt.Sprintf("GIT_COMMITTER_DATE=%d-01-01T00:00:00Z", year))
	p.run(dir, "git", "commit", "-qam.", "--allow-empty")
	return short(p.run(dir, "git", "rev-parse", "HEAD"))
}

func (p *project) build(dir string, flags ...string) (executable string) {
	executable = filepath.Join(p.TempDir(), "probe.exe")
	p.run(dir, "go", append([]string{"build", "-o", executable}, flags...)...)
	return executable
}

func (p *project) want(version, dir, program string, args ...string) {
	p.Helper()
	if got := p.run(dir, program, args...); got != version {
		p.Errorf("the version is %s, not %s", got, version)
	}
}

func TestBuildsInAClone(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	p := newProject(t)
	first := "v0.0.0-20200101000000-" + p.commit(p.dir, 2020)
	p.want(first, ".", p.build(p.dir))
	p.want(first, p.dir, "go", "run", ".")
	second := "v1.2.0+" + p.commit(p.dir, time.Now().Year()+1)
	p.run(p.dir, "git", "tag", "v1.2.0")
	p.want(second, p.dir, "go", "run", ".")
	p.write(p.dir+"/.gitattributes", "")
	p.want(second+".dirty", ".", p.build(p.dir))
	p.want(second+".dirty", p.dir, "go", "run", ".")
}

func TestABuildInAWorktreeKeepsItsCommit(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.commit(p.dir, 2020)
	tree := filepath.Join(p.dir, "inside")
	p.env = append(p.env, "GIT_COMMITTER_DATE=2020-06-01T00:00:00Z")
	p.run(p.dir, "git", "worktree", "add", "-q", tree)
	version := "v0.0.0-20210101000000-" + p.commit(tree, 2021)
	built := p.build(tree)
	p.want(version, ".", built)
	p.commit(tree, time.Now().Year()+1)
	p.want(version, ".", built)
}

func TestABuildFromASourceArchive(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	version, dir := "v0.0.0-20200101000000-"+p.commit(p.dir, 2020), t.TempDir()
	p.run(p.dir, "git", "archive", "-o", dir+"/source.tar", "HEAD")
	p.run(dir, testenv.Program(t, "tar"), "-xf", "source.tar")
	p.check(os.RemoveAll(p.dir))
	p.want(version, ".", p.build(dir))
}

func TestGoInstallAtAVersion(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	commit, proxy, bin := p.commit(p.dir, 2020), t.TempDir(), t.TempDir()
	var archive bytes.Buffer
	p.check(zip.CreateFromDir(&archive, module.Version{Path: projectPath, Version: "v1.2.0"}, p.dir))
	for name, data := range map[string]string{
		"list": "v1.2.0\n", "v1.2.0.zip": archive.String(), "v1.2.0.mod": p.run(p.dir, "git", "show", "HEAD:go.mod") + "\n",
		"v1.2.0.info": `{"Version":"v1.2.0","Origin":{"VCS":"git","Hash":"` + commit + `"}}`,
	} {
		p.write(filepath.Join(proxy, projectPath, "@v", name), data)
	}
	url := func(dir string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") }
	downloads := p.run(".", "go", "env", "GOMODCACHE") + "/cache/download"
	p.env = append(p.env, "GOPROXY="+url(proxy)+","+url(downloads), "GOMODCACHE="+t.TempDir(), "GOBIN="+bin)
	p.run(bin, "go", "install", projectPath+"@v1.2.0")
	p.want("v1.2.0+"+commit, ".", filepath.Join(bin, "probe"))
}
