package cli

import (
	"context"
	"encoding/json"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/config"
)

func configCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show or check the configuration",
		Long: `Show every effective value and where it came from. The file is optional: it is
model-router.json in Claude Code's folder, and is merged over the defaults.`,
		Example: `  router config
  router config check
  $EDITOR "$(router config path)"`,
		Args: cobra.NoArgs,
		RunE: c.run(c.showConfig),
	}
	cmd.AddCommand(&cobra.Command{
		Use: "show", Short: "Show every effective value and where it came from",
		Long:    "Show every effective value, and whether it is the file's or the default.\nSecrets in your hooks' commands are redacted.",
		Example: "  router config show --json",
		Args:    cobra.NoArgs, RunE: c.run(c.showConfig),
	}, &cobra.Command{
		Use: "check [FILE]", Short: "Name every bad entry, and fail if there is one",
		Long:    "Name every entry that would be ignored, in your config or in FILE, and exit 1 if\nthere is one.",
		Example: "  router config check\n  router config check draft.json",
		Args:    cobra.MaximumNArgs(1), RunE: c.runQuietly(c.checkConfig),
	}, &cobra.Command{
		Use: "path", Short: "Print where the file is, or would be",
		Long:    "Print where the file is, or would be. CLAUDE_CONFIG_DIR moves it.",
		Example: "  router config path",
		Args:    cobra.NoArgs, RunE: c.runQuietly(func(context.Context, []string) error {
			path := c.engine.ConfigPath()
			return c.print(map[string]string{"path": path}, func(p *ui.Page) { p.Printf("%s", path) })
		}),
	}, &cobra.Command{
		Use: "schema", Short: "Print the file's JSON Schema, for editors",
		Long:    `Print the file's JSON Schema. Save it, and name it in the file's "$schema" key.`,
		Example: "  router config schema > ~/.claude/model-router.schema.json",
		Args:    cobra.NoArgs, RunE: c.runQuietly(func(context.Context, []string) error {
			_, err := io.WriteString(c.Stdout, config.Schema)
			return err
		}),
	})
	return cmd
}

func (c *console) showConfig(context.Context, []string) error {
	cfg, err := c.engine.Config()
	if err != nil {
		return err
	}
	result := struct {
		Path     string           `json:"path"`
		Settings []config.Setting `json:"settings"`
		Problems []string         `json:"problems"`
	}{c.engine.ConfigPath(), cfg.Settings(), append([]string{}, cfg.Problems...)}
	return c.print(result, func(p *ui.Page) {
		p.Printf("%s", result.Path)
		var t ui.Table
		for _, s := range result.Settings {
			style := ui.Plain
			if s.Source == "file" {
				style = ui.Strong
			}
			value, _ := json.Marshal(s.Value) // it came from JSON
			t.Row(style, s.Key, s.Source, strings.ReplaceAll(string(value), `,"`, `, "`))
		}
		p.Table(&t)
	})
}

func (c *console) checkConfig(_ context.Context, args []string) error {
	path := c.engine.ConfigPath()
	cfg, err := c.engine.Config()
	if len(args) > 0 {
		path = args[0]
		r, openErr := c.open(path)
		if openErr != nil {
			return openErr
		}
		defer r.Close()
		cfg, err = config.Read(r)
	}
	problems := append([]string{}, cfg.Problems...)
	if err != nil {
		problems = append(problems, err.Error())
	}
	result := struct {
		Path     string   `json:"path"`
		OK       bool     `json:"ok"`
		Problems []string `json:"problems"`
	}{path, len(problems) == 0, problems}
	err = c.print(result, func(p *ui.Page) {
		if result.OK {
			p.Printf("%s: no problems", path)
		}
		for _, problem := range problems {
			p.Printf("%s", problem)
		}
	})
	if err == nil && !result.OK {
		return errReported
	}
	return err
}
