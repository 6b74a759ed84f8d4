package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// diagnose adds the cause to what bubblewrap or the warden said of a failed
// start. It finds that by trying bubblewrap, whose wording varies.
func diagnose(bubblewrap, complaint string) error {
	complaint = cmp.Or(strings.Join(strings.Fields(complaint), " "), "bubblewrap did not start the program, and gave no reason")
	ctx, cancel := context.WithTimeout(context.Background(), startSeconds*time.Second)
	defer cancel()
	version, _ := exec.CommandContext(ctx, bubblewrap, "--version").Output() // Without one, it is not known to be old.
	var major, minor int
	if _, err := fmt.Sscanf(string(version), "bubblewrap %d.%d", &major, &minor); err == nil && major == 0 && minor < 8 {
		return fmt.Errorf("%s: %w", complaint, ErrOldBubblewrap)
	}
	trial := exec.CommandContext(ctx, bubblewrap, "--unshare-user", "--unshare-pid", "--unshare-net", "--ro-bind", "/", "/", "--proc", "/proc", bubblewrap, "--version")
	if errors.As(trial.Run(), new(*exec.ExitError)) && ctx.Err() == nil {
		return fmt.Errorf("%s: %w", complaint, ErrNoNamespaces)
	}
	return errors.New(complaint)
}
