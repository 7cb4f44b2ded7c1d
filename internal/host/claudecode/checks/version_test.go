package checks

import (
	"strings"
	"testing"

	"example.com/router/internal/host"
	"example.com/router/internal/host/claudecode/install"
	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/testenv"
)

func TestJudgeVersion(t *testing.T) {
	for _, tt := range []struct {
		version string
		mode    install.Mode
		want    host.Severity
		says    string
	}{
		{version: "2.1.99", mode: install.Plugin, want: host.Problem, says: MinimumHost},
		{version: "2.1.99", mode: install.SettingsHooks, want: host.Warning, says: "only sub-agents"},
		{version: "2.1.287", mode: install.Plugin, want: host.Problem, says: MinimumHost},
		{version: MinimumHost, mode: install.Plugin, want: host.OK},
		{version: models.TestedHost, mode: install.Marketplace, want: host.OK},
		{version: "2.1.1000", mode: install.Plugin, want: host.Warning, says: "newer than this router knows"},
		{version: "3.0.0-beta.1", mode: install.Plugin, want: host.Warning, says: "newer than this router knows"},
	} {
		t.Run(tt.version+" "+string(tt.mode), func(t *testing.T) {
			got := judgeVersion(tt.version, tt.mode)
			testenv.Equal(t, "the status", got.Status, tt.want)
			if !strings.Contains(got.Detail, tt.says) {
				t.Errorf("got %q, want it to say %q", got.Detail, tt.says)
			}
		})
	}
}
