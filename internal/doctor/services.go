package doctor

import (
	"context"

	"example.com/router/internal/engine"
	"example.com/router/internal/host"
)

// The router works on without an embedder, a judge or a team's server, so nothing
// but these checks would tell the user that one of them is of no use.

func embedderFindings(ctx context.Context, e *engine.Engine) []host.Finding {
	const check = host.Check("embedder")
	switch status, err := e.CheckEmbedder(ctx); {
	case status.Kind == engine.EmbedderBuiltin:
		return nil
	case err != nil:
		return one(check.Failed("%v", err).WithFix("mend it, or take embedder out of %s", e.ConfigPath()))
	case status.TooSlow():
		finding := check.Warns("it took %.0f ms, so prompts go without it", status.LatencyMs)
		return one(finding.WithFix("raise embedder.timeoutMs, or use a nearer endpoint"))
	default:
		return one(check.Passed("%s, %.0f ms for a prompt", status.Kind, status.LatencyMs))
	}
}

func judgeFindings(ctx context.Context, e *engine.Engine) []host.Finding {
	const check = host.Check("judge")
	switch status, err := e.JudgeStatus(ctx); {
	case err != nil:
		return one(check.Warns("not checked: %v", err).WithFix("mend that cause first"))
	case status.Warns():
		const fix = "routing works without it; if this goes on, 'router config set judge false' stops it"
		return one(check.Warns("%s", status.Line()).WithFix(fix))
	default:
		return one(check.Passed("%s", status.Line()))
	}
}

// syncFindings concerns this project's sync with a team, if that is enabled.
func syncFindings(ctx context.Context, e *engine.Engine) []host.Finding {
	const check = host.Check("sync")
	switch status, err := e.SyncStatus(ctx); {
	case err != nil:
		return nil // the check of the config or of the bank has said why
	case !status.Enabled:
		return nil
	case status.Trouble() != "":
		return one(check.Warns("%s", status.Trouble()).WithFix("'router sync status' shows more"))
	default:
		return one(check.Passed("enabled, and neither stale nor failing"))
	}
}
