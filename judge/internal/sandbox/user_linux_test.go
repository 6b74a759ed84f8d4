package sandbox_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// waitForStdin holds a copy of the tests until it has been put in its cgroups.
const waitForStdin = "GAVEL_TEST_WAIT"

const ordinaryUser = 65533

// Root runs the tests of confinement again as an ordinary user, who is granted
// cgroups beneath root's own.
func TestAsAnOrdinaryUser(t *testing.T) {
	testenv.Long(t)
	needSandbox(t)
	if os.Geteuid() != 0 {
		t.Log("the other tests have run as an ordinary user")
		return
	}
	t.Setenv("GAVEL_CGROUPS", "")
	dirs, _, _ := sandbox.Granted()
	if len(dirs) == 0 {
		defer testenv.Lack(t, "no cgroups are granted, so only the way without them was tested")
	}
	home := must(os.MkdirTemp("/tmp", "gavel"))
	defer os.RemoveAll(home)
	check(os.Chown(home, ordinaryUser, ordinaryUser))
	bwrap := write(home+"/bin/bwrap", string(must(os.ReadFile(testenv.Program(t, "bwrap")))), 0o755)
	tests := exec.Command(write(home+"/tests", string(must(os.ReadFile(self()))), 0o755), "-test.v",
		"-test.run=Forbidden|Warden|Scratch|Folder|Slipped|Outlives|Memory|Processes|Core|Cgroups|Inside|Workspace", "-test.skip=/^(outside|cgroups-v1)$")
	tests.Env = []string{"PATH=/usr/bin:/bin:" + filepath.Dir(bwrap), "HOME=" + home, "TMPDIR=" + home, "CI=1", waitForStdin + "=1"}
	tests.Dir, tests.SysProcAttr = home, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: ordinaryUser, Gid: ordinaryUser}}
	var output bytes.Buffer
	tests.Stdout, tests.Stderr = &output, &output
	hold := must(tests.StdinPipe())
	check(tests.Start())
	for _, dir := range dirs {
		dir = fmt.Sprintf("%s/gavel-%d-user", dir, os.Getpid())
		check(os.Mkdir(dir, 0o755))
		defer sandbox.RemoveCgroups([]string{dir + "/gavel-judge", dir})
		for _, name := range []string{"", "cgroup.procs", "cgroup.subtree_control"} {
			_ = os.Chown(filepath.Join(dir, name), ordinaryUser, ordinaryUser) // The last is only in v2.
		}
		check(os.WriteFile(dir+"/cgroup.procs", []byte(strconv.Itoa(tests.Process.Pid)), 0))
	}
	check(hold.Close())
	err := tests.Wait()
	if withCgroups := strings.Contains(output.String(), "PASS: TestForbiddenThingsSucceedOnlyOutside/cgroups "); err != nil || withCgroups != (len(dirs) > 0) {
		t.Errorf("%v\n%s", err, &output)
	}
}
