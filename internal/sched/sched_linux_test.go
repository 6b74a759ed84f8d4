package sched

import (
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
)

func TestSharesAreEvenAndCoverEveryCoreOnce(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		cores := rapid.SliceOfNDistinct(rapid.IntRange(0, 99), 2, 40, rapid.ID).Draw(t, "cores")
		jobs := rapid.IntRange(2, len(cores)).Draw(t, "jobs")
		var all []int
		for job := range jobs {
			own := share(cores, job, jobs)
			if all = append(all, own...); len(own) < len(cores)/jobs || len(own) > len(cores)/jobs+1 {
				t.Fatalf("job %d has %v", job, own)
			}
		}
		if !slices.Equal(all, cores) || share(cores, 0, 1) != nil || share(cores, 0, len(cores)+1) != nil {
			t.Fatalf("the shares are %v", all)
		}
	})
}

func TestAChildKeepsToTheShareUntilItIsReleased(t *testing.T) {
	if runtime.NumCPU() < 2 {
		testenv.Lack(t, "this test needs two cores")
	}
	childsCores := func() string {
		cmd := exec.Command(testenv.Program(t, "nproc"))
		cmd.Env = []string{}
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(out))
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	release := OwnCores(1, runtime.NumCPU())
	during := childsCores()
	release()
	if after := childsCores(); during != "1" || after != strconv.Itoa(runtime.NumCPU()) {
		t.Errorf("a child has %s cores, and then %s", during, after)
	}
}
