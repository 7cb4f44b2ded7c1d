package config

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
)

// Embedder says what turns text into vectors: an endpoint if URL is set, else a
// local model if Model or Folder is, and else the built-in embedder.
type Embedder struct {
	Model     string `json:"model,omitempty"`  // its name at the endpoint, or on the Hugging Face hub
	Folder    string `json:"folder,omitempty"` // of a local model's files
	URL       string `json:"url,omitempty"`
	KeyEnv    string `json:"keyEnv,omitempty"`    // the variable that holds the endpoint's key
	TimeoutMs int    `json:"timeoutMs,omitempty"` // the endpoint's time for one text
}

// DefaultEmbedderTimeoutMs is enough for a hosted endpoint, with its handshake.
const DefaultEmbedderTimeoutMs = 500

func (c *Config) embedder() value {
	var v Embedder
	return record(
		key{"model", "Its name on the Hugging Face hub, or at the endpoint.", text(&v.Model, parseName)},
		key{"folder", "A folder with a local model's files.", text(&v.Folder, parseFolder)},
		key{"url", "An OpenAI-compatible endpoint.", text(&v.URL, parseEndpoint)},
		key{"keyEnv", "The environment variable that holds its key.", text(&v.KeyEnv, parseVariable)},
		key{"timeoutMs", "Its time for one text.", number(&v.TimeoutMs, 1, 60_000)},
	).then(func() error { return c.setEmbedder(v) }).shownAs(func() any { return c.Embedder })
}

func (c *Config) setEmbedder(v Embedder) error {
	switch {
	case v.Folder != "" && v != Embedder{Folder: v.Folder}:
		return errors.New("folder goes with no other key")
	case v.URL != "" && v.Model == "":
		return errors.New("url needs a model")
	case v.URL == "" && (v.KeyEnv != "" || v.TimeoutMs != 0):
		return errors.New("keyEnv and timeoutMs need a url")
	case v.URL == "" && v.Model != "" && !isHubName(v.Model):
		return fmt.Errorf("model %q is not of the form owner/name; for files on this machine, set folder", v.Model)
	case v.URL != "" && v.TimeoutMs == 0:
		v.TimeoutMs = DefaultEmbedderTimeoutMs
	}
	c.Embedder = v
	return nil
}

func parseFolder(s string) (string, error) {
	folder := strings.TrimSpace(s)
	if !filepath.IsAbs(folder) && folder != "~" && !strings.HasPrefix(filepath.ToSlash(folder), "~/") {
		return "", fmt.Errorf("%q must be an absolute path or start with ~/", folder)
	}
	return filepath.Clean(folder), nil
}

func isHubName(s string) bool {
	owner, name, _ := strings.Cut(s, "/")
	return isWord(owner, "-_.") && isWord(name, "-_.") && owner[0] != '.' && name[0] != '.'
}

// isWord reports whether s is ASCII letters, digits and the given marks.
func isWord(s, marks string) bool {
	return s != "" && strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz0123456789"+marks) == ""
}

// parseEndpoint and parseVariable do not repeat a bad value, which may be a key.
func parseEndpoint(s string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(s))
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "":
		return "", errors.New("want an address such as http://localhost:11434/v1")
	case u.User != nil || u.RawQuery != "" && !onlyAPIVersion(u.Query()):
		return "", errors.New("the address takes no password or query: name the key's variable in keyEnv")
	}
	return u.String(), nil
}

// onlyAPIVersion reports whether a query is the one that Azure's endpoints need.
func onlyAPIVersion(query url.Values) bool { return len(query) == 1 && query.Has("api-version") }

func parseVariable(s string) (string, error) {
	if s = strings.TrimSpace(s); !isWord(s, "_") {
		return "", errors.New("want the name of an environment variable, not the key itself")
	}
	return s, nil
}
