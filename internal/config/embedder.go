package config

import (
	"errors"
	"fmt"
	"net/url"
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

func (c *Config) setEmbedder(e entry) error {
	var v Embedder
	err := e.whole([]field{
		{"model", parsed(&v.Model, parseName)},
		{"folder", parsed(&v.Folder, parseFolder)},
		{"url", parsed(&v.URL, parseEndpoint)},
		{"keyEnv", parsed(&v.KeyEnv, parseVariable)},
		{"timeoutMs", between(&v.TimeoutMs, 1, 60_000)},
	})
	if err != nil {
		return err
	}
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
	case u.User != nil || u.RawQuery != "":
		return "", errors.New("the address takes no password or query: name the key's variable in keyEnv")
	}
	return u.String(), nil
}

func parseVariable(s string) (string, error) {
	if s = strings.TrimSpace(s); !isWord(s, "_") {
		return "", errors.New("want the name of an environment variable, not the key itself")
	}
	return s, nil
}
