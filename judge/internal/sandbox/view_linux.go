package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// systemPatterns are what every bot sees. /usr is not shown whole, because
// /usr/src and /usr/local/share are where people keep their own things.
var systemPatterns = []string{
	"bin", "sbin", "lib", "lib64", "usr/bin", "usr/sbin", "usr/lib", "usr/lib64", "usr/libexec", "usr/share",
	"usr/local/bin", "usr/local/lib", "usr/local/lib64", "nix/store",
	"etc/alternatives", "etc/ld.so.cache", "etc/ld-musl-*", "etc/java*", "etc/crypto-policies", "etc/mono",
}

// headers are what a compiler sees besides.
var headers = []string{"/usr/include", "/usr/local/include"}

// system is the view that systemPatterns give on this machine.
var system = sync.OnceValue(func() (v view) {
	for _, pattern := range systemPatterns {
		for _, path := range glob("/", pattern) {
			if target, err := os.Readlink(path); err == nil && strings.HasPrefix(strings.TrimPrefix(target, "/"), "usr/") {
				v.entries = append(v.entries, entry{path, target})
			} else {
				v.entries = append(v.entries, entry{path: path})
			}
		}
	}
	return v
})

// A view is the part of the file system that a bot sees.
type view struct {
	entries    []entry
	writable   []writableFolder // in the order of their paths
	bins       []string         // the runtimes' folders, for PATH
	dotnetRoot string
}

// An entry is a file or folder shown read-only, or a link if it has a target.
type entry struct{ path, target string }

func (v *view) show(path string)         { v.link(path, "") }
func (v *view) link(path, target string) { v.entries = append(v.entries, entry{path, target}) }

func (v *view) addToPath(dir string) {
	if !isSystem(dir) && !slices.Contains(v.bins, dir) {
		v.bins = append(v.bins, dir)
	}
}

func (v *view) covers(path string) bool {
	return slices.ContainsFunc(v.entries, func(e entry) bool { return within(path, e.path) })
}

func isSystem(path string) bool {
	v := system()
	return v.covers(path)
}

// shownToAll returns the system folder, if any, through which every bot sees
// an absolute path.
func shownToAll(path string) string {
	for _, e := range system().entries {
		if resolved, err := filepath.EvalSymlinks(e.path); err == nil && within(path, resolved) {
			return resolved
		}
	}
	return ""
}

// within reports whether path is dir, or is inside it.
func within(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

// mounts returns bubblewrap's arguments for the view.
func (v *view) mounts(scratchBytes int64) []string {
	m := mountList{args: []string{"--proc", "/proc"}}
	m.tmpfs(scratch, "1777", scratchBytes)
	all := view{entries: slices.Clone(system().entries)}
	for i, w := range v.writable {
		m.tmpfs(w.path, "0777", w.size)
		if w.copied {
			m.args = append(m.args, "--dir", filepath.Dir(originalOf(i)), "--ro-bind-try", w.path, originalOf(i))
		}
		for _, path := range w.uncopied {
			m.show(entry{path: path})
		}
	}
	slices.SortStableFunc(v.entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	for _, e := range v.entries {
		if !all.covers(e.path) && !slices.ContainsFunc(v.writable, func(w writableFolder) bool { return w.copied && within(e.path, w.path) }) {
			all.entries = append(all.entries, e)
		}
	}
	for _, e := range all.entries {
		m.show(e)
	}
	return append(m.args, m.last...)
}

// A mountList is bubblewrap's arguments in the making.
type mountList struct {
	args, last []string
	tmpfsPaths []string
}

func (m *mountList) tmpfs(path, mode string, size int64) {
	m.makeParent(path)
	m.args = append(m.args, "--perms", mode, "--size", strconv.FormatInt(size, 10), "--tmpfs", path)
	m.tmpfsPaths = append(m.tmpfsPaths, path)
}

func (m *mountList) show(e entry) {
	if m.makeParent(e.path); e.target != "" {
		m.args = append(m.args, "--symlink", e.target, e.path)
	} else {
		// A bot whose file has gone fails to start, as it would outside.
		m.args = append(m.args, "--ro-bind-try", e.path, e.path)
	}
}

// makeParent makes the folder around a path, which bubblewrap by itself would
// make for its owner alone. Those that lead through scratch are read-only.
func (m *mountList) makeParent(path string) {
	dir := filepath.Dir(path)
	if rest, ok := strings.CutPrefix(dir, scratch+"/"); ok {
		top, _, _ := strings.Cut(rest, "/")
		if top = filepath.Join(scratch, top); !slices.Contains(m.tmpfsPaths, top) {
			m.args, m.last, m.tmpfsPaths = append(m.args, "--tmpfs", top), append(m.last, "--remount-ro", top), append(m.tmpfsPaths, top)
		}
	}
	m.args = append(m.args, "--dir", dir)
}

// devices makes a /dev without terminals, whose hang-up sends SIGCONT.
func devices(watched bool) []string {
	args := []string{"--dir", "/dev", "--symlink", "/proc/self/fd", "/dev/fd", "--symlink", scratch, "/dev/shm", "--symlink", "urandom", "/dev/random"}
	zero := "/dev/zero"
	if watched {
		// It reads the same, but cannot be mapped for memory that the warden would miss.
		zero = "/dev/full"
	}
	args = append(args, "--dev-bind", "/dev/null", "/dev/null", "--dev-bind", zero, "/dev/zero", "--dev-bind", "/dev/urandom", "/dev/urandom")
	for fd, name := range []string{"/dev/stdin", "/dev/stdout", "/dev/stderr"} {
		args = append(args, "--symlink", "/proc/self/fd/"+strconv.Itoa(fd), name)
	}
	return args
}

// environment is all that a bot's environment holds. Of two values, the later stands.
func (v *view) environment(more []string) []string {
	path := strings.Join(append(slices.Clone(v.bins), "/usr/local/bin", "/usr/bin", "/bin"), ":")
	env := []string{"PATH=" + path, "HOME=" + scratch, "TMPDIR=" + scratch, "USER=bot", "LANG=C.UTF-8"}
	// A cache that ends with the sandbox saves nothing, and would keep a bot from being reused.
	env = append(env, "PYTHONDONTWRITEBYTECODE=1")
	if v.dotnetRoot != "" {
		env = append(env, "DOTNET_ROOT="+v.dotnetRoot)
	}
	for _, pair := range slices.Concat(dotnetSettings, more) {
		key, _, _ := strings.Cut(pair, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, key+"=") }), pair)
	}
	return env
}

// isPrivate reports whether only its owner or group can use a file, or with
// deep, anything in a folder.
func isPrivate(path string, deep bool) (private bool) {
	root, _ := filepath.EvalSymlinks(path) // What is not there is not private.
	_ = filepath.Walk(root, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			private = info.Mode()>>6&^info.Mode()&0o5 != 0
		}
		if private || !deep {
			return filepath.SkipAll
		}
		return nil
	})
	return private
}

// procMasks cover the files in /proc that are for root alone.
var procMasks = sync.OnceValue(func() (args []string) {
	for _, path := range glob("/proc", "[a-z]*") {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o4 == 0 {
			args = append(args, "--ro-bind", "/dev/null", path)
		}
	}
	return args
})
