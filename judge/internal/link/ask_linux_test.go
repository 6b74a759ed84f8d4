package link

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/replay"
)

// processLimit holds the ulimit -u of a copy of the test that follows.
const processLimit = "GAVEL_TEST_NPROC"

func TestAMachineShortOfProcessesIsNoBotsFault(t *testing.T) {
	if limit, err := strconv.ParseUint(os.Getenv(processLimit), 10, 64); err == nil {
		startTwentyProcesses(t, limit)
		return
	}
	if os.Geteuid() != 0 {
		testenv.Lack(t, "it takes root to run as a user who has no other processes")
	}
	for _, limit := range []string{"24", "200"} {
		user := uint32(2_000_000 + os.Getpid())
		test := exec.Command("/proc/self/exe", "-test.run=^"+t.Name()+"$")
		test.Env, test.Dir = []string{processLimit + "=" + limit, "PATH=/usr/bin:/bin", "GOMAXPROCS=2"}, "/"
		test.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
		if out, err := test.CombinedOutput(); err != nil {
			t.Errorf("under ulimit -u %s: %v\n%s", limit, err, out)
		}
	}
}

// startTwentyProcesses plays a bot that crashes, with or without room for them.
func startTwentyProcesses(t *testing.T, limit uint64) {
	if err := unix.Setrlimit(unix.RLIMIT_NPROC, &unix.Rlimit{Cur: limit, Max: limit}); err != nil {
		t.Fatal(err)
	}
	l, setup := lineBot(t, shell(strings.Repeat("sleep 60 & ", 20)+"exit 3"))
	reply, err := l.Setup(t.Context(), setup)
	if limit < 100 && (err == nil || !strings.Contains(err.Error(), "ulimit -u 24")) || limit > 100 && (err != nil || reply.Fault != replay.Crash) {
		t.Errorf("the fault is %q, and the error %v", reply.Fault, err)
	}
}

func TestABotCannotPassItsCrashOffAsTheJudges(t *testing.T) {
	for _, signal := range []string{"KILL", "ABRT", "SEGV", "ILL"} {
		l, setup := lineBot(t, shell("read setup; kill -"+signal+" $PPID; sleep 0.1; exit 3"))
		if reply, err := l.Setup(t.Context(), setup); err != nil || reply.Fault != replay.Crash {
			t.Errorf("after SIG%s to its keeper, the fault is %q, and the error %v", signal, reply.Fault, err)
		}
	}
}
