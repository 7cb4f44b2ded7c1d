package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/router/embed"
	"example.com/router/embed/local"
	"example.com/router/embed/openai"
	"example.com/router/internal/config"
)

// RecommendedModel is the local model to fetch for a user who names none.
const RecommendedModel = "sentence-transformers/all-MiniLM-L6-v2"

// An EmbedderKind is a way of making vectors.
type EmbedderKind string

// The kinds of embedder.
const (
	EmbedderBuiltin  EmbedderKind = "builtin"
	EmbedderLocal    EmbedderKind = "local"
	EmbedderEndpoint EmbedderKind = "endpoint"
)

func kindOf(c config.Embedder) EmbedderKind {
	switch {
	case c.URL != "":
		return EmbedderEndpoint
	case c.Model != "" || c.Folder != "":
		return EmbedderLocal
	}
	return EmbedderBuiltin
}

// bankEmbedder returns the embedder for a bank in the router's home. An endpoint is
// behind a circuit breaker, since prompts wait for it.
func bankEmbedder(
	c config.Embedder, home string, getenv func(string) string, now func() time.Time,
) (embed.Embedder, error) {
	embedder, err := openEmbedder(c, home, getenv)
	if err != nil || kindOf(c) != EmbedderEndpoint {
		return embedder, err
	}
	return embedderBreaker{
		Embedder: embedder,
		timeout:  time.Duration(c.TimeoutMs) * time.Millisecond,
		marker:   cooldownMarker(home),
		now:      now,
	}, nil
}

// Embedder returns the config's embedder for measuring it. Unlike the bank's, it waits
// for a slow endpoint instead of going without.
func (e *Engine) Embedder() (embed.Embedder, error) {
	c, err := e.Config()
	if err != nil {
		return nil, err
	}
	return openEmbedder(c.Embedder, e.Home, e.Getenv)
}

// openEmbedder returns the embedder that the config asks for. It downloads nothing.
func openEmbedder(c config.Embedder, home string, getenv func(string) string) (embed.Embedder, error) {
	switch kindOf(c) {
	case EmbedderEndpoint:
		// A missing key is for the endpoint to refuse: the bank works without it.
		return openai.New(c.URL, c.Model, strings.TrimSpace(getenv(c.KeyEnv))), nil
	case EmbedderLocal:
		model, err := local.Open(modelPath(c, home))
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%s has not been fetched", cmp.Or(c.Model, c.Folder))
		}
		if err != nil {
			return nil, fmt.Errorf("%w: run router embedder fetch", err)
		}
		return model, nil
	default:
		return embed.Builtin{}, nil
	}
}

// cooldownMarker returns the path of the circuit breaker's file.
func cooldownMarker(home string) string { return filepath.Join(home, "embedder-resting") }

// modelPath returns where a local model is kept once it is prepared.
func modelPath(c config.Embedder, home string) string {
	name := cmp.Or(c.Model, c.Folder)
	digest := sha256.Sum256([]byte(name))
	return filepath.Join(home, "models", fmt.Sprintf("%s-%x.model", filepath.Base(name), digest[:4]))
}

// A FetchedModel is a local model that is ready to use.
type FetchedModel struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	InUse bool   `json:"inUse"` // the config names it
}

// FetchModel downloads or reads the config's local model and prepares it. If the
// config names no embedder, that is [RecommendedModel].
func (e *Engine) FetchModel(ctx context.Context) (FetchedModel, error) {
	c, err := e.Config()
	if err != nil {
		return FetchedModel{}, err
	}
	want := c.Embedder
	switch kindOf(want) {
	case EmbedderEndpoint:
		return FetchedModel{}, errors.New("the config names an endpoint, so there is no model to fetch")
	case EmbedderBuiltin:
		want.Model = RecommendedModel
	}
	source := local.Hub(cmp.Or(e.Getenv("HF_ENDPOINT"), local.DefaultHub), want.Model)
	if want.Folder != "" {
		source = local.Folder(e.Abs(want.Folder))
	}
	m := FetchedModel{Name: cmp.Or(want.Model, want.Folder), Path: modelPath(want, e.Home), InUse: want == c.Embedder}
	if err := os.MkdirAll(filepath.Dir(m.Path), 0o700); err != nil {
		return m, err
	}
	if err := local.Prepare(ctx, source, m.Path); err != nil {
		return m, fmt.Errorf("fetch %s: %w", m.Name, err)
	}
	return m, nil
}

// An EmbedderStatus is the result of trying the embedder.
type EmbedderStatus struct {
	Kind EmbedderKind `json:"kind"`
	config.Embedder
	Space      string  `json:"space"`
	Dimensions int     `json:"dimensions"`
	LatencyMs  float64 `json:"latencyMs"`
}

// TooSlow reports whether a prompt would have gone without the endpoint.
func (s EmbedderStatus) TooSlow() bool {
	return s.Kind == EmbedderEndpoint && s.LatencyMs > float64(s.TimeoutMs)
}

// CheckEmbedder opens the config's embedder and times it on one fixed sentence.
// It gives an endpoint long enough to load its model, and ends its cooldown.
func (e *Engine) CheckEmbedder(ctx context.Context) (EmbedderStatus, error) {
	const timeout = 20 * time.Second
	c, err := e.Config()
	status := EmbedderStatus{Kind: kindOf(c.Embedder), Embedder: c.Embedder}
	if err != nil {
		return status, err
	}
	if status.KeyEnv != "" && e.Getenv(status.KeyEnv) == "" {
		return status, errors.New("the variable that embedder.keyEnv names is not set")
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	start := time.Now()
	embedder, err := openEmbedder(c.Embedder, e.Home, e.Getenv)
	if err != nil {
		return status, err
	}
	const sentence = "why does the login test fail at night and pass when it is run again?"
	vectors, err := embedder.Embed(ctx, []string{sentence})
	if err != nil {
		return status, err
	}
	status.Space = embedder.Space()
	status.Dimensions = len(vectors[0])
	status.LatencyMs = float64(time.Since(start).Microseconds()) / 1000
	if err := os.Remove(cooldownMarker(e.Home)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return status, err
	}
	return status, nil
}
