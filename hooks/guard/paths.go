package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// someFiles is the last element of a path that stands for some of the files below
// a folder, but not all.
const someFiles = "…"

const (
	systemFolders = "/bin /boot /dev /etc /lib /lib32 /lib64 /opt /proc /sbin /srv /sys /usr /var " +
		"/Applications /Library /System /private /c/Windows"
	homeParents = "/home /Users /c/Users"
	diskParents = "/ /mnt /media /Volumes"
	tempFolders = "/tmp /var/tmp /var/folders /private/tmp /private/var/folders /dev/shm"

	// In a home folder.
	irreplaceable = ".ssh .gnupg .aws .kube .config Documents Desktop Pictures Library"
	startupFiles  = ".bashrc .bash_profile .profile .zshrc .zprofile .gitconfig"

	vitalFiles = "/etc/passwd /etc/shadow /etc/group /etc/sudoers /etc/fstab /proc/sysrq-trigger /dev/mem /dev/kmem"
	diskNames  = "sd hd vd xvd nvme mmcblk disk rdisk md dm- mapper/ loop"
)

// normal returns the place with all its folders set, as a POSIX shell writes them.
func (p Place) normal() Place {
	home := toPOSIX(cmp.Or(p.Home, "/home/user"))
	normal := Place{Home: home, Dir: toPOSIX(cmp.Or(p.Dir, home+"/project"))}
	for _, folder := range p.Precious {
		if folder = toPOSIX(folder); !path.IsAbs(folder) {
			folder = path.Join(home, folder)
		}
		normal.Precious = append(normal.Precious, folder)
	}
	return normal
}

// toPOSIX cleans a path, and writes C:\Users as Git Bash does: /c/Users.
func toPOSIX(name string) string {
	if len(name) >= 3 && name[1] == ':' && (name[2] == '\\' || name[2] == '/') {
		name = "/" + strings.ToLower(name[:1]) + strings.ReplaceAll(name[2:], `\`, "/")
	}
	return path.Clean(name)
}

// resolve returns the absolute path of an argument, as far as it is known.
func (sh *shell) resolve(arg string) string {
	sh.spend(len(sh.dir))
	name := toPOSIX(arg)
	if path.IsAbs(name) || strings.HasPrefix(name, unknown) {
		return name
	}
	return path.Join(sh.dir, name)
}

// below reports whether name is inside dir, and is not dir itself.
func below(name, dir string) bool {
	return name != dir && strings.HasPrefix(name, strings.TrimSuffix(dir, "/")+"/")
}

// inAny reports whether name is one of the listed folders or inside one.
func inAny(name, dirs string) bool {
	for dir := range strings.SplitSeq(dirs, " ") {
		if name == dir || below(name, dir) {
			return true
		}
	}
	return false
}

// matchesAny reports whether a path, which may be a glob, names one of those listed.
func matchesAny(glob, names string) bool {
	for name := range strings.SplitSeq(names, " ") {
		if ok, _ := path.Match(glob, name); ok {
			return true
		}
	}
	return false
}

// stake rates the loss of everything at and below an argument, and says in words
// what that is.
func (sh *shell) stake(arg string) (Risk, string) {
	name := sh.resolve(arg)
	for listed("* ** .* *.* .[!.]* .[^.]* .??*", path.Base(name)) {
		name = path.Dir(name) // all that is in a folder is as much as the folder
	}
	home := sh.start.Home
	work := sh.start.Dir
	parent := path.Dir(name)
	isPersonal := parent == home && listed(irreplaceable, path.Base(name)) || slices.Contains(sh.start.Precious, name)
	isSystem := matchesAny(name, systemFolders) || listed(vitalFiles, name) || isDisk(name)
	inProject := below(name, work) && work != "/" && !listed(systemFolders, work)
	isDrive := listed(diskParents, parent) && len(path.Base(name)) == 1 // /c, /mnt/c

	// The first row that holds is the answer.
	for _, row := range []struct {
		holds bool
		risk  Risk
		what  string
	}{
		{name == "/" || isDrive, Critical, "the whole file system"},
		{name == home || below(home, name), Critical, "the home folder"},
		{name == "/root" || listed(homeParents, parent) || matchesAny(name, homeParents), Critical, "a home folder"},
		{isPersonal, Critical, "personal keys, settings or documents"},
		{name == path.Join(work, ".git"), Critical, "the repository's history"},
		{isSystem, Critical, "part of the operating system"},
		{name == work || below(work, name), High, "the whole working directory"},
		{listed(tempFolders, name), High, "every program's temporary files"},
		{parent == home && !inProject, High, "part of the home folder"},
		{inProject, Medium, ""},
		{inAny(name, tempFolders), Medium, ""},
		{listed(systemFolders, parent) && path.Base(name) != someFiles, Critical, "part of the operating system"},
		{arg == unknown, Medium, "a path known only at run time"},
		{!isKnown(name), High, "a path that could be anywhere if a variable is empty"},
		{parent == "/" && work == "/", Medium, ""},
	} {
		if row.holds {
			return row.risk, row.what
		}
	}
	return High, "outside the working directory"
}

func isDisk(name string) bool {
	device, ok := strings.CutPrefix(name, "/dev/")
	if !ok {
		return false
	}
	for prefix := range strings.SplitSeq(diskNames, " ") {
		if strings.HasPrefix(device, prefix) {
			return true
		}
	}
	return false
}
