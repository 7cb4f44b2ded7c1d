package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	modelrouter "example.com/router/mods/model-router"
)

const (
	// PluginName is the name of the router's plugin, wherever it comes from.
	PluginName = "model-router"
	// SkillsID is Claude Code's id for the copy in the skills folder.
	SkillsID = PluginName + "@skills-dir"
)

func (f Folder) plugin() string { return f.path("skills", PluginName) }

// bindingOf returns the file that names the binary in a copy of the plugin. Having
// it marks a folder as the router's.
func bindingOf(plugin string) string { return filepath.Join(plugin, "hooks", "binary.ts") }

func isOurPlugin(folder string) bool {
	_, err := os.Stat(bindingOf(folder))
	return err == nil
}

func (f Folder) hasPlugin() bool { return isOurPlugin(f.plugin()) }

// pluginFiles returns the plugin's files by path, bound to the installed binary.
func (f Folder) pluginFiles() (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(modelrouter.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		files[filepath.Join(f.plugin(), name)], err = fs.ReadFile(modelrouter.Files, name)
		return err
	})
	if err != nil {
		return nil, err
	}
	quoted, err := json.Marshal(f.binary())
	if err != nil {
		return nil, err
	}
	binding := bindingOf(f.plugin())
	files[binding] = bytes.Replace(files[binding], []byte(`"router"`), quoted, 1)
	return files, nil
}

func (f Folder) writePlugin() error {
	files, err := f.pluginFiles()
	if err != nil {
		return err
	}
	// The binding comes first, so that a folder left half written is known as ours.
	binding := bindingOf(f.plugin())
	if err := write(binding, files[binding], 0o600); err != nil {
		return fmt.Errorf("write the plugin: %w", err)
	}
	for path, data := range files {
		if err := write(path, data, 0o600); err != nil {
			return fmt.Errorf("write the plugin: %w", err)
		}
	}
	return nil
}

func (f Folder) pluginIsCurrent() bool {
	files, err := f.pluginFiles()
	for path, data := range files {
		if !holds(path, data) {
			return false
		}
	}
	return err == nil
}

func (f Folder) removePlugin() error {
	if !f.hasPlugin() {
		return nil
	}
	if err := os.RemoveAll(f.plugin()); err != nil {
		return err
	}
	removeIfEmpty(filepath.Dir(f.plugin()))
	return nil
}
