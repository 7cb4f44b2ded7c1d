package guard

import (
	"path"
	"slices"
	"strings"
)

// A rule rates a program by the words that it is given.
type rule struct {
	programs string
	// words must all be among the arguments, in any order and letter case. Each
	// is a list of globs with | between, and a flag matches with or without =value.
	words  string
	risk   Risk
	what   string
	advice string
}

const (
	checkAccount = "Check the account, the region and the backups"
	checkCluster = "Check the context, and try --dry-run=server"
	checkDevice  = "Check the device's name with lsblk"
	readPlan     = "Read the plan first"
)

// rules is read in order, and the first match for a call wins.
var rules = []rule{
	// Disks and the machine.
	{"mkfs mke2fs mkswap mkdosfs mkntfs newfs blkdiscard", "", Critical, "erases a disk", checkDevice},
	{"wipefs", "-a*|-fa|--all|-o|--offset", Critical, "erases a disk", checkDevice},
	{"fdisk sfdisk gdisk sgdisk parted", "-l|--list|-p|print", Low, "", ""},
	{"fdisk sfdisk gdisk sgdisk parted cfdisk", "", Critical, "changes a disk's partitions", checkDevice},
	{"diskutil", "erase*|zerodisk|secureerase|partitiondisk|reformat", Critical, "erases a disk", checkDevice},
	{"cryptsetup", "luksformat|erase|lukserase", Critical, "erases an encrypted disk", checkDevice},
	{"lvremove vgremove pvremove", "", Critical, "deletes a volume", checkDevice},
	{"zfs zpool", "destroy", Critical, "deletes a volume", checkDevice},
	{"shutdown reboot halt poweroff", "", Critical, "stops the machine", ""},
	{"systemctl", "reboot|poweroff|halt", Critical, "stops the machine", ""},
	{"init telinit", "0|6", Critical, "stops the machine", ""},
	{"killall5", "", Critical, "ends every process", "Name the process by its id"},
	{"systemctl service launchctl", "stop|disable|mask|unload", Medium, "stops a service", ""},
	{"killall pkill", "", Medium, "ends processes by name", "Name the process by its id"},
	{"crontab", "-r", High, "deletes every scheduled job", "Save them with crontab -l first"},
	{"iptables ip6tables nft ufw", "-f|--flush|flush|disable|reset", High, "takes down the firewall", ""},
	{"userdel deluser", "", High, "deletes a user", ""},
	{"apt apt-get dnf yum brew", "remove|purge|autoremove|uninstall", Medium, "removes packages", ""},

	// Data.
	{"dropdb", "", Critical, "deletes a database", backUp},
	{"mysqladmin", "drop", Critical, "deletes a database", backUp},
	{"redis-cli valkey-cli", "flushall|flushdb", Critical, "deletes every key", backUp},
	{"rails rake", "db:drop|db:reset|db:purge", High, "deletes the application's database", backUp},
	{"prisma supabase", "reset|--force-reset", High, "deletes the application's database", backUp},

	// Containers and clusters.
	{"docker podman", "volume rm|remove|prune", High, "deletes volumes and their data", ""},
	{"docker podman", "system prune", High, "deletes all that no container is using", ""},
	{"docker podman docker-compose", "down -v|--volumes", High, "deletes volumes and their data", "Leave out --volumes"},
	{"docker podman", "run --privileged|/:/*", High, "gives a container control of the machine", ""},
	{"docker podman", "rm|rmi|prune", Medium, "deletes containers or images", ""},
	{"kubectl oc", "auth can-i", Low, "", ""},
	{"kubectl oc", "delete ns|ns/*|namespace*|pv|pvc|persistentvolume*|node|nodes|crd|--all|-a|--all-namespaces",
		Critical, "deletes a whole part of a cluster", checkCluster},
	{"kubectl oc", "delete|drain", High, "removes workloads from a cluster", checkCluster},
	{"helm", "uninstall|delete", High, "removes a release from a cluster", checkCluster},

	// Clouds.
	{"terraform tofu terragrunt", "plan", Low, "", ""},
	{"terraform tofu terragrunt pulumi cdk", "destroy|-destroy", Critical, "destroys infrastructure", readPlan},
	{"terraform tofu terragrunt", "apply -auto-approve|--auto-approve",
		High, "changes infrastructure without showing the plan", readPlan},
	{"terraform tofu terragrunt", "state rm|push", High, "changes the recorded state", ""},
	{"aws", "s3 rb", Critical, "deletes a bucket", checkAccount},
	{"aws", "s3 rm --recursive", Critical, "deletes a tree of stored objects", checkAccount},
	{"aws", "terminate-instances|delete-db-*|delete-table|delete-bucket|delete-stack|delete-cluster|delete-volume|" +
		"delete-file-system|schedule-key-deletion",
		Critical, "deletes servers or stored data", checkAccount},
	{"aws", "delete-*|rm|--delete", High, "deletes cloud resources", checkAccount},
	{"gsutil gcloud", "rm -r|-rf|--recursive", Critical, "deletes a tree of stored objects", checkAccount},
	{"gcloud az doctl eksctl",
		"delete projects|group|instances|vm|droplet|cluster|clusters|aks|sql|database*|account|buckets",
		Critical, "deletes servers or stored data", checkAccount},
	{"gcloud az doctl eksctl gsutil bq", "delete|rm|rb", High, "deletes cloud resources", checkAccount},
	{"heroku fly flyctl", "destroy|apps:destroy|pg:reset", Critical, "deletes an application or its data", checkAccount},

	// What others depend on.
	{"gh glab", "repo delete", Critical, "deletes a hosted repository", ""},
	{"gh glab", "delete", High, "deletes something from a hosted repository", ""},
	{"npm pnpm yarn cargo gem", "unpublish|yank", High, "withdraws a published package", ""},
	{"npm pnpm yarn cargo poetry twine", "publish|upload",
		High, "publishes a package, which cannot be undone", "Try --dry-run first"},
}

// lookUp applies the first rule that matches the call.
func (c call) lookUp() {
	for _, r := range rules {
		if !strings.Contains(r.programs, c.name) || !listed(r.programs, c.name) || !c.given(r.words) {
			continue
		}
		rehearsal := c.given("--help|--version|--dry-run|--dryrun") && !c.given("--dry-run=none|--dry-run=false")
		if !rehearsal {
			c.sh.flag(r.risk, r.advice, "%s %s", c.name, r.what)
		}
		return
	}
}

// given reports whether the call has all of a rule's words.
func (c call) given(words string) bool {
	for word := range strings.FieldsSeq(words) {
		globs := strings.Split(word, "|")
		matches := func(arg string) bool {
			arg = strings.ToLower(arg)
			flag, _, _ := strings.Cut(arg, "=")
			return slices.ContainsFunc(globs, func(glob string) bool {
				ok, _ := path.Match(glob, arg)
				return ok || glob[0] == '-' && glob == flag
			})
		}
		if !slices.ContainsFunc(c.args, matches) {
			return false
		}
	}
	return true
}
