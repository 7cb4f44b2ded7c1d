package doctor

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/router/internal/engine"
	"example.com/router/internal/host"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/store"
)

const (
	bankCheck  = host.Check("bank")
	indexCheck = host.Check("index")

	repairIt = "run 'router doctor --repair'"

	// A bank of up to this many bytes is always read through, which takes no time
	// that anyone would notice.
	smallBank = 8 << 20
)

func bankFindings(ctx context.Context, e *engine.Engine, thorough bool) []host.Finding {
	if _, err := e.Config(); err != nil {
		return one(bankCheck.Warns("not checked").WithFix("mend the config first"))
	}
	if !e.HasBank() {
		empty := bankCheck.Warns("nothing has been learned yet").WithFix("run 'router pretrain' in a repository")
		return append(one(empty), fileSystemFindings(e.Home)...)
	}
	health, metrics, err := examineBank(ctx, e, thorough || isSmall(e.Home))
	if err != nil {
		failure := bankCheck.Failed("%v", err).WithFix("%s", fixFor(err, e.Home))
		return append(one(failure), fileSystemFindings(e.Home)...)
	}
	size := textio.Plural(metrics.Count, "record") + " and " + textio.Plural(metrics.Memories, "lesson")
	sound := bankCheck.Passed("sound, with %s", size)
	if !health.Thorough {
		sound = bankCheck.Passed("sound in a sample of its %s; 'router doctor --full' reads them all", size)
	}
	return slices.Concat(one(sound), fileSystemFindings(e.Home), upgradeFindings(ctx, e), indexFindings(health))
}

func isSmall(home string) bool {
	var size int64
	for _, name := range store.Files() {
		if info, err := os.Stat(filepath.Join(home, name)); err == nil {
			size += info.Size()
		}
	}
	return size <= smallBank
}

func fixFor(err error, home string) string {
	switch {
	case errors.Is(err, errMismatch):
		return repairIt + ", which derives them again"
	case errors.Is(err, store.ErrDamaged):
		return repairIt + ", which keeps the damaged file and saves what it can"
	case errors.Is(err, store.ErrNewer):
		return "install the newer router again"
	case errors.Is(err, store.ErrBusy):
		return "wait for the other router process, or stop it"
	case errors.Is(err, store.ErrFull):
		return "free some space"
	}
	return "make sure that " + home + " can be read and written, and that 'router embedder' works"
}

// fileSystemFindings warns of a bank that is, or would be, on a network file system.
func fileSystemFindings(home string) []host.Finding {
	name, err := store.NetworkFileSystem(home)
	if err != nil { // the folder is yet to be made
		name, err = store.NetworkFileSystem(filepath.Dir(home))
	}
	if err != nil || name == "" {
		return nil
	}
	finding := bankCheck.Warns("%s is on %s, where SQLite's write-ahead log (WAL) is unsafe", home, name)
	return one(finding.WithFix("set ROUTER_HOME to a folder on a local disk, and move the bank there"))
}

func upgradeFindings(ctx context.Context, e *engine.Engine) []host.Finding {
	bank, err := e.OpenBank(ctx)
	if err != nil {
		return one(bankCheck.Failed("%v", err).WithFix("%s", fixFor(err, e.Home)))
	}
	switch pending, records, err := bank.Upgrading(ctx); {
	case err != nil:
		return one(bankCheck.Failed("%v", err).WithFix("%s", fixFor(err, e.Home)))
	case pending:
		finding := bankCheck.Warns("an upgrade has %s left to go through", textio.Plural(records, "record"))
		return one(finding.WithFix("run 'router maintain', which finishes it"))
	}
	return nil
}

func indexFindings(health reasoningbank.Health) []host.Finding {
	unsound := map[reasoningbank.VectorState]int{}
	for _, file := range health.Vectors {
		if file.State != reasoningbank.VectorsSound {
			unsound[file.State]++
		}
	}
	var findings []host.Finding
	for _, state := range slices.Sorted(maps.Keys(unsound)) {
		finding := indexCheck.Warns("%s: %s; no data is lost", textio.Plural(unsound[state], "vector file"), state)
		findings = append(findings, finding.WithFix(repairIt))
	}
	if orphans := len(health.Orphans); orphans > 0 {
		finding := indexCheck.Warns("%s, of no project", textio.Plural(orphans, "orphaned vector file"))
		findings = append(findings, finding.WithFix(repairIt))
	}
	if len(findings) == 0 {
		return one(indexCheck.Passed("%s, all sound", textio.Plural(len(health.Vectors), "vector file")))
	}
	return findings
}
