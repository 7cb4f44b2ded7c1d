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

// embedder returns the embedder that the config asks for. It downloads nothing.
func (u *user) embedder(c config.Config) (embed.Embedder, error) {
	e, err := u.openEmbedder(c.Embedder)
	if err != nil || kindOf(c.Embedder) != EmbedderEndpoint {
		return e, err
	}
	return impatient{
		Embedder: e, timeout: time.Duration(c.Embedder.TimeoutMs) * time.Millisecond,
		marker: u.restMarker(), now: u.Now,
	}, nil
}

func (u *user) restMarker() string { return filepath.Join(u.Home, "embedder-resting") }

func (u *user) openEmbedder(c config.Embedder) (embed.Embedder, error) {
	switch kindOf(c) {
	case EmbedderEndpoint:
		// A missing key is for the endpoint to refuse: the bank works without it.
		return openai.New(c.URL, c.Model, strings.TrimSpace(u.Getenv(c.KeyEnv))), nil
	case EmbedderLocal:
		model, err := local.Open(u.modelPath(c))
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

// modelPath returns where a local model is kept once it is prepared.
func (u *user) modelPath(c config.Embedder) string {
	name := cmp.Or(c.Model, c.Folder)
	digest := sha256.Sum256([]byte(name))
	return filepath.Join(u.Home, "models", fmt.Sprintf("%s-%x.model", filepath.Base(name), digest[:4]))
}

// A FetchedModel is a local model that is ready to use.
type FetchedModel struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	InUse bool   `json:"inUse"` // the config names it
}

// FetchModel downloads or reads the config's local model and prepares it. If the
// config names no embedder, that is [RecommendedModel].
func (a *Engine) FetchModel(ctx context.Context) (FetchedModel, error) {
	c, err := a.Config()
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
	source := local.Hub(cmp.Or(a.Getenv("HF_ENDPOINT"), local.DefaultHub), want.Model)
	if want.Folder != "" {
		source = local.Folder(a.Abs(want.Folder))
	}
	m := FetchedModel{Name: cmp.Or(want.Model, want.Folder), Path: a.modelPath(want), InUse: want == c.Embedder}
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
// It gives an endpoint long enough to load its model, and ends its rest.
func (a *Engine) CheckEmbedder(ctx context.Context) (EmbedderStatus, error) {
	const patience = 20 * time.Second
	c, err := a.Config()
	status := EmbedderStatus{Kind: kindOf(c.Embedder), Embedder: c.Embedder}
	if err != nil {
		return status, err
	}
	if status.KeyEnv != "" && a.Getenv(status.KeyEnv) == "" {
		return status, errors.New("the variable that embedder.keyEnv names is not set")
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	start := time.Now()
	e, err := a.openEmbedder(c.Embedder)
	if err != nil {
		return status, err
	}
	vectors, err := e.Embed(ctx, []string{"why does the login test fail at night and pass when it is run again?"})
	if err != nil {
		return status, err
	}
	status.Space, status.Dimensions, status.LatencyMs = e.Space(), len(vectors[0]), float64(time.Since(start).Microseconds())/1000
	_ = os.Remove(a.restMarker()) // Usually there is none.
	return status, nil
}
