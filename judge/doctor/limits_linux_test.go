package doctor

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

func poolWithSandbox(t *testing.T) *process.Pool {
	if err := process.CheckSandbox(); err != nil {
		testenv.Lack(t, "%v", err)
	}
	pool := new(process.Pool)
	t.Cleanup(pool.Close)
	return pool
}

func confined(t *testing.T, pool *process.Pool, role string) *probe {
	p, err := startProbe(t.Context(), pool, role, &sandbox.Spec{Memory: sandbox.DefaultMemory})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Kill(process.Discard) })
	return p
}

func TestEachLimitNamesTheCgroupThatTheKernelPutsABotIn(t *testing.T) {
	for _, setting := range []string{"", "off"} {
		t.Setenv("GAVEL_CGROUPS", setting)
		pool := poolWithSandbox(t)
		membership, err := os.ReadFile(fmt.Sprintf("/proc/%d/cgroup", confined(t, pool, "pause").PID()))
		if err != nil {
			t.Fatal(err)
		}
		limits := tryLimits(t.Context(), pool)
		for i, controller := range []string{"memory", "pids", "freezer"} {
			inV1 := false
			for line := range strings.Lines(string(membership)) {
				inV1 = inV1 || strings.Contains(line, controller+":") && strings.Contains(line, fmt.Sprintf("/gavel-%d-", os.Getpid()))
			}
			limit := limits[i]
			if !limit.OK || inV1 != (limit.Cgroup == "v1") || setting == "off" && limit.Cgroup != "" || (limit.Cgroup == "") == (limit.Advice == "") {
				t.Errorf("with GAVEL_CGROUPS=%s: %+v, and a bot is in\n%s", setting, limit, membership)
			}
		}
	}
}

func TestAMemoryLimitThatDoesNotHoldIsReported(t *testing.T) {
	t.Parallel()
	// This probe's limit is far above the one that the trial expects.
	limit, err := tryMemory(t.Context(), confined(t, poolWithSandbox(t), "memory"))
	if err != nil || limit.OK || !strings.HasPrefix(limit.Detail, "not enforced") {
		t.Errorf("%+v, %v", limit, err)
	}
}
