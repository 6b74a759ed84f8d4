package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// planView works out what the program sees, and how it is started.
func (c *Cell) planView(program Program) error {
	c.view.showOwn(c.spec.Files)
	path := wardenPath
	if program.Path != self {
		var err error
		own := c.view.covers(program.Path) || c.spec.Workspace != "" && within(program.Path, c.spec.Workspace)
		if path, err = c.view.showProgram(program.Path, own); err != nil {
			return err
		}
	}
	if err := c.view.showToolchain(c.spec); err != nil {
		return err
	}
	dir := cmp.Or(program.Dir, "/")
	c.view.planWritable(c.spec, dir)
	for _, w := range c.view.writable {
		c.config.writable = append(c.config.writable, w.path)
	}
	args := slices.Clone(program.Args)
	if args[0] == program.Path {
		args[0] = path
	}
	args, env := limitHeaps(c.spec.Memory, path, args, slices.Contains(c.spec.Files, path))
	c.config.program, c.config.env = Program{Path: path, Args: args, Dir: dir}, c.view.environment(append(env, c.spec.Env...))
	c.config.readAll = c.config.asNobody && (path == wardenPath && isPrivate(self, false) || slices.ContainsFunc(c.view.entries, func(e entry) bool {
		return isPrivate(e.path, slices.Contains(c.spec.Files, e.path))
	}))
	return nil
}

func (v *view) showOwn(files []string) {
	for _, path := range files {
		v.show(path)
		if isSystem(path) {
			// If it is a link, it stays one inside.
			if target, err := filepath.EvalSymlinks(path); err == nil {
				v.show(target)
			}
		}
	}
}

func (v *view) showToolchain(spec *Spec) error {
	if spec.Workspace != "" {
		v.showOwn(headers)
	}
	for _, path := range spec.Toolchain {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			v.show(path)
			continue
		}
		behind, err := v.showRuntime(path)
		if err != nil {
			return err
		}
		v.addToPath(filepath.Dir(behind))
	}
	return nil
}
