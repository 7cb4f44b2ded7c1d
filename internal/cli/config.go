package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/config"
)

func configCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show, change or check the configuration",
		Long: `Show every effective value and where it came from. The file is optional: it is
model-router.json in Claude Code's folder, and is merged over the defaults.`,
		Example: `  router config
  router config set prefer cost
  $EDITOR "$(router config path)"`,
		Args: cobra.NoArgs,
		RunE: c.run(c.showConfig),
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "show",
		Short: "Show every effective value and where it came from",
		Long: `Show every effective value, and whether it is the file's or the default.
Secrets in your hooks' commands are redacted.`,
		Example: "  router config show --json",
		Args:    cobra.NoArgs,
		RunE:    c.run(c.showConfig),
	}, &cobra.Command{
		Use:   "set KEY VALUE",
		Short: "Set one key, and keep the rest of the file",
		Long: `Set one key, and keep the rest of the file as it is. VALUE is JSON, or else is
taken as text. A value that the router would ignore is refused.`,
		Example: `  router config set prefer cost
  router config set phases.plan.effort max
  router config set exclude '["~/clients/*"]'`,
		Args: cobra.ExactArgs(2),
		RunE: c.runQuietly(c.setConfig),
	}, &cobra.Command{
		Use:     "unset KEY",
		Short:   "Remove one key, so that its default applies",
		Long:    "Remove one key, so that its default applies, and keep the rest of the file.",
		Example: "  router config unset prefer",
		Args:    cobra.ExactArgs(1),
		RunE:    c.runQuietly(c.unsetConfig),
	}, &cobra.Command{
		Use:   "check [FILE]",
		Short: "Name every bad entry, and fail if there is one",
		Long: `Name every entry that would be ignored, in your config or in FILE, and exit 1 if
there is one.`,
		Example: "  router config check\n  router config check draft.json",
		Args:    cobra.MaximumNArgs(1),
		RunE:    c.runQuietly(c.checkConfig),
	}, &cobra.Command{
		Use:     "path",
		Short:   "Print where the file is, or would be",
		Long:    "Print where the file is, or would be. CLAUDE_CONFIG_DIR moves it.",
		Example: "  router config path",
		Args:    cobra.NoArgs,
		RunE:    c.runQuietly(c.printConfigPath),
	}, &cobra.Command{
		Use:     "schema",
		Short:   "Print the file's JSON Schema, for editors",
		Long:    `Print the file's JSON Schema. Save it, and name it in the file's "$schema" key.`,
		Example: "  router config schema > ~/.claude/model-router.schema.json",
		Args:    cobra.NoArgs,
		RunE:    c.runQuietly(c.printSchema),
	})
	return cmd
}

func (c *console) printConfigPath(context.Context, []string) error {
	path := c.engine.ConfigPath()
	return c.print(map[string]string{"path": path}, func(p *ui.Page) { p.Printf("%s", path) })
}

func (c *console) printSchema(context.Context, []string) error {
	schema, err := config.Schema(c.engine.ConfigFile().Base())
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(c.Stdout, "%s\n", schema)
	return err
}

func (c *console) setConfig(_ context.Context, args []string) error {
	key, text := args[0], args[1]
	var value any = text
	if json.Valid([]byte(text)) {
		value = json.RawMessage(text)
	}
	file := c.engine.ConfigFile()
	if err := file.Set(key, value); err != nil {
		return err
	}
	result := map[string]any{"path": file.Path, "key": key, "value": value}
	return c.print(result, func(p *ui.Page) { p.Printf("Set %s in %s", key, file.Path) })
}

func (c *console) unsetConfig(_ context.Context, args []string) error {
	file := c.engine.ConfigFile()
	if err := file.Unset(args[0]); err != nil {
		return err
	}
	result := map[string]any{"path": file.Path, "key": args[0]}
	return c.print(result, func(p *ui.Page) { p.Printf("%s has its default again", args[0]) })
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
		cfg, err = config.Read(c.engine.ConfigFile().Base(), r)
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
