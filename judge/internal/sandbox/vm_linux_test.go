//go:build !race

// The race detector would add nothing here, and is very slow under emulation.

package sandbox_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// guestInit starts the test in a cgroup of its own, as systemd's Delegate=yes
// does: once as root, and once as an ordinary user who owns that cgroup.
const guestInit = `#!/bin/busybox sh
export PATH=/bin GAVEL_TEST_GUEST=1
if [ ! -d /new ]; then
	# Bubblewrap cannot pivot away from the kernel's first file system.
	busybox mkdir /new; busybox mount --bind / /new; cd /new; busybox mount --move . /
	exec busybox chroot . /init
fi
/bin/busybox --install -s /bin
mkdir -m 1777 /tmp /proc /cgroup; mkdir -p /dev /etc
mount -t proc proc /proc; mount -t devtmpfs dev /dev; mount -t cgroup2 -o nsdelegate cgroup /cgroup
printf 'root:x:0:0::/:/bin/sh\nuser:x:1000:1000::/:/bin/sh\n' > /etc/passwd
echo +memory +pids > /cgroup/cgroup.subtree_control
for user in root user; do
	unit=/cgroup/$user; mkdir $unit
	chown $user $unit $unit/cgroup.procs $unit/cgroup.subtree_control $unit/cgroup.threads
	(echo 0 > $unit/cgroup.procs; exec su -p $user -c "exec /tests -test.run=$TEST") && echo "passed as $user"
done
reboot -f
`

// Most machines that run the tests do not hand out cgroup v2's controllers, so
// this test runs itself again in a virtual machine, which has no network.
func TestCgroupV2EnforcesTheLimits(t *testing.T) {
	if os.Getenv("GAVEL_TEST_GUEST") != "" {
		testDelegatedCgroup(t)
		return
	}
	testenv.Long(t)
	qemu, kernel := testenv.Program(t, "qemu-system-x86_64"), os.Getenv("GAVEL_TEST_KERNEL")
	if kernel == "" || runtime.GOARCH != "amd64" {
		testenv.Lack(t, "this test needs amd64, and GAVEL_TEST_KERNEL to name the vmlinuz of Debian's linux-image-cloud-amd64")
	}
	root := t.TempDir()
	write(root+"/init", guestInit, 0o755)
	install(root, testenv.Program(t, "busybox"), "/bin/busybox")
	install(root, testenv.Program(t, "bwrap"), "/bin/bwrap")
	install(root, self(), "/tests")
	check(os.Chmod(root, 0o755))
	image := t.TempDir() + "/initrd"
	tool(t, root, "sh", "-c", `busybox find . | busybox cpio -o -H newc -R 0:0 > "$0"`, image)

	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	console, err := exec.CommandContext(ctx, qemu, "-accel", "tcg", "-m", "512", "-nodefaults", "-nic", "none", "-display", "none", "-serial", "stdio",
		"-no-reboot", "-kernel", kernel, "-initrd", image,
		"-append", "console=ttyS0 loglevel=1 panic=-1 mitigations=off cryptomgr.notests no_timer_check TEST="+t.Name()).CombinedOutput()
	if err != nil || !strings.Contains(string(console), "passed as root") || !strings.Contains(string(console), "passed as user") {
		t.Errorf("%v\n%s", err, console)
	}
}

// install copies a program to a path beneath root, with its libraries.
func install(root, program, path string) {
	write(root+path, string(must(os.ReadFile(program))), 0o755)
	needs, _ := exec.Command("ldd", program).Output() // It fails for a static program.
	for _, library := range regexp.MustCompile(`/\S+`).FindAllString(string(needs), -1) {
		write(root+library, string(must(os.ReadFile(library))), 0o755)
	}
}

func testDelegatedCgroup(t *testing.T) {
	const limit = 24 << 20
	// As a referee's would be, a keeper and its child are in the judge's cgroup already.
	start(t, command(false, "/bin/cat"))
	c := command(true, "/bin/sh", "-c", `echo ready; read next; eval "$next"`)
	c.Sandbox.Memory = limit
	r := start(t, c)
	r.await("ready")
	cgroups := cgroupsOf(os.Getpid())
	if _, freezer, memory := sandbox.Granted(); !freezer || !memory || len(cgroups) != 1 {
		t.Fatalf("the freezer is %v and the memory controller %v, in %v", freezer, memory, cgroups)
	}
	read := func(file string) string {
		return strings.TrimSpace(string(must(os.ReadFile(filepath.Join(cgroups[0], file)))))
	}
	if got, want := read("memory.max")+" "+read("pids.max"), fmt.Sprint(limit, sandbox.MaxTasks); got != want {
		t.Errorf("the limits are %s, want %s", got, want)
	}
	if os.Geteuid() == 0 {
		// With the resource limit out of the way, only the controller can refuse a fork.
		check(unix.Prlimit(r.PID(), unix.RLIMIT_NPROC, &unix.Rlimit{Cur: 1000, Max: 1000}, nil))
		r.Send([]byte("exec 3<&0; for n in $(seq 140); do read <&3 & done\n"))
		if r.ending(); read("pids.peak") != fmt.Sprint(sandbox.MaxTasks) || read("pids.events") != "max 1" || r.OverMemory() {
			t.Errorf("it had %s processes, with the events %q, and wrote %q", read("pids.peak"), read("pids.events"), r.output)
		}
	} else {
		r.Send([]byte("dd if=/dev/zero of=/dev/null bs=12M count=1 && echo fits; dd if=/dev/zero of=/dev/null bs=40M count=1\n"))
		r.await("fits")
		// The whole bot ends, and not only the child that took the memory.
		if ending := r.ending(); !r.OverMemory() || !strings.Contains(ending, "SIGKILL") || strings.Contains(read("memory.events"), "oom_kill 0") {
			t.Errorf("it %s, with the events %q", ending, read("memory.events"))
		}
	}
	if r.kill(); len(cgroupsOf(os.Getpid())) > 0 {
		t.Errorf("%v is left", cgroups)
	}
}
