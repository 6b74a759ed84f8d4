package sandbox

import "strconv"

// Controllers has the cgroup version, "v1" or "v2", of each controller that a
// cell uses, and "" for one that it does without.
type Controllers struct{ Memory, Tasks, Freezer string }

// Controllers returns those that the cell was given.
func (c *Cell) Controllers() (used Controllers) {
	for _, h := range c.hierarchies {
		version := "v1"
		if h.v2 {
			version = "v2"
		}
		for controller, has := range map[*string]bool{&used.Memory: h.memory, &used.Tasks: h.pids, &used.Freezer: h.freezer} {
			if has {
				*controller = version
			}
		}
	}
	return used
}

// MaxTasks is how many processes and threads a cell may have.
const MaxTasks = maxTasks

// LimitTasks lowers the limit of the cell's pids controller, if it has one.
// RLIMIT_NPROC stays at MaxTasks, so a trial can tell which of them refuses.
func (c *Cell) LimitTasks(n int) error {
	for i, h := range c.hierarchies {
		if h.pids {
			if err := set(c.cgroups[i], "pids.max", strconv.Itoa(n)); err != nil {
				return err
			}
		}
	}
	return nil
}
