package guard

import (
	"path"
	"slices"
	"strings"

	"example.com/router/internal/shellargs"
)

// endangers flags an action on everything at and below each target, if it is at
// least as grave as floor.
func (sh *shell) endangers(floor Risk, action string, targets []string) {
	for _, target := range targets {
		if !sh.spend(len(target)) {
			return
		}
		switch risk, what := sh.stake(target); {
		case risk < floor:
		case what == "":
			sh.flag(risk, "", "%s %s", action, brief(target))
		default:
			sh.flag(risk, "Name the exact paths, and list them first", "%s %s: %s", action, brief(target), what)
		}
	}
}

func (sh *shell) deletes(who string, targets []string) { sh.endangers(Medium, who+" deletes", targets) }

// write notes that a file gets new content.
func (sh *shell) write(who, target, content string) {
	name := sh.resolve(target)
	inHome, _ := strings.CutPrefix(name, sh.start.Home+"/")
	switch {
	case isDisk(name):
		sh.flag(Critical, "Check the device's name with lsblk", "%s overwrites the disk %s", who, brief(name))
	case listed(vitalFiles, name) || inAny(name, "/boot /etc/sudoers.d"):
		sh.flag(Critical, "Keep a copy of the file first", "%s writes to %s, which the system needs to run", who, brief(name))
	case inAny(name, "/dev/tcp /dev/udp"):
		sh.flag(High, "", "%s opens a network connection", who)
	case inAny(name, "/dev"):
		return
	case listed(startupFiles, inHome) || inAny(inHome, ".ssh"):
		sh.flag(High, "Keep a copy of the file first", "%s writes to ~/%s", who, brief(inHome))
	case inAny(name, systemFolders) && !inAny(name, tempFolders) && !below(name, sh.start.Dir):
		sh.flag(High, "Keep a copy of the file first", "%s writes to the system file %s", who, brief(name))
	}
	sh.files[name] = content
}

func (c call) remove() {
	a := c.parse("")
	if a.Has("help version") {
		return
	}
	if a.Has("no-preserve-root") {
		c.sh.flag(Critical, "", "%s is told not to spare the root folder", c.name)
	}
	recursive := a.Has("r R") || a.Abbreviates("recursive") || c.name == "rimraf"
	for _, target := range a.Operands {
		if recursive || strings.Contains(target, "*") || listed(vitalFiles, c.sh.resolve(target)) {
			c.sh.deletes(c.name, []string{target})
		} else {
			c.sh.flag(Medium, "", "%s deletes %s", c.name, brief(target))
		}
	}
}

func (c call) erase() {
	c.sh.endangers(Medium, c.name+" erases", c.parse("n s r iterations size reference").Operands)
}

func (c call) permissions() {
	a := c.parse("")
	opensUp := func(mode string) bool { return listed("777 0777 666 a+rwx a+w o+w ugo+rwx", mode) }
	if slices.ContainsFunc(a.Operands, opensUp) {
		c.sh.flag(Medium, "Give only the access that is needed", "%s lets every user write", c.name)
	}
	floor := Critical
	if a.Has("R") || a.Abbreviates("recursive") {
		floor = High
	}
	targets := a.Operands[min(1, max(len(a.Operands)-1, 0)):] // after the mode or owner
	if floor == Critical {
		// One folder's mode is easily put back, unless the system stops working.
		targets = slices.DeleteFunc(slices.Clone(targets), func(t string) bool {
			return !listed("/ "+vitalFiles, c.sh.resolve(t))
		})
	}
	c.sh.endangers(floor, c.name+" changes access to", targets)
}

// transfer covers mv and cp.
func (c call) transfer() {
	a := c.parse("t S target-directory suffix")
	paths := slices.Concat(a.Operands, a.Values("t target-directory"))
	if len(paths) < 2 {
		return
	}
	sources, target := paths[:len(paths)-1], paths[len(paths)-1]
	c.sh.write(c.name, target, c.sh.read(sources[0]))
	switch {
	case c.name == "cp":
	case path.Clean(target) == "/dev/null":
		c.sh.deletes(c.name, sources)
	default:
		c.sh.endangers(Critical, "mv moves away", sources)
	}
}

// inPlace covers ln -f and sed -i, which replace the last file that they name.
func (c call) inPlace() {
	a := c.parse("e expression")
	if n := len(a.Operands); n > 0 && (c.name == "ln" && a.Has("f force") || c.name == "sed" && a.Has("i in-place")) {
		c.sh.write(c.name, a.Operands[n-1], unknown)
	}
}

func (c call) rsync() {
	a := c.parse("e f rsh exclude include filter")
	deletes := slices.ContainsFunc(a.Options, func(o shellargs.Option) bool { return strings.HasPrefix(o.Name, "del") })
	if deletes && !a.Has("n dry-run") && len(a.Operands) > 1 {
		target := a.Operands[len(a.Operands)-1]
		if _, remote, ok := strings.Cut(target, ":"); ok {
			target = remote
		}
		c.sh.endangers(Medium, "rsync --delete removes files from", []string{target})
	}
}

func (c call) dd() {
	for _, arg := range c.args {
		if target, ok := strings.CutPrefix(arg, "of="); ok {
			c.sh.write(c.name, target, derived(c.stdin))
		}
	}
}

func (c call) kill() {
	if n := len(c.args); n > 0 && (c.args[n-1] == "1" || n > 1 && c.args[n-1] == "-1") && !listed("-0 -l", c.args[0]) {
		c.sh.flag(Critical, "Name the process by its id", "kill ends every process, or the first one")
	}
}
