// Package openai embeds text through any server that has OpenAI's embeddings
// API, such as llama.cpp, Ollama or OpenAI itself. The text leaves this process,
// so the caller removes secrets from it first.
package openai

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	api "github.com/sashabaranov/go-openai"

	"example.com/router/embed"
	"example.com/router/internal/textio"
)

const (
	// MaxTextBytes is how much of a text is sent, about 90 words. No tokenizer makes
	// more than 512 tokens of it, past which a small model refuses the whole request.
	MaxTextBytes = 500
	// batchSize is the most texts in one request that common servers all accept.
	batchSize = 32
	// placeholder stands in for a blank text, which servers refuse. Only the length of
	// its vector is used.
	placeholder = "."
)

// An Embedder is an [embed.Embedder]. It sets no deadline of its own and does not
// retry.
type Embedder struct {
	client     *api.Client
	url, model string
}

// New returns an embedder for one model of the server whose API starts at url,
// such as "http://localhost:11434/v1". The key may be empty.
func New(url, model, key string) *Embedder {
	config := api.DefaultConfig(key)
	config.BaseURL = strings.TrimRight(url, "/")
	return &Embedder{client: api.NewClientWithConfig(config), url: config.BaseURL, model: model}
}

// Space names the model and the server, since two servers may give one name to
// different models.
func (e *Embedder) Space() string { return "openai/" + e.model + "@" + e.url }

// Embed implements [embed.Embedder].
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, 0, len(texts))
	for batch := range slices.Chunk(texts, batchSize) {
		answers, err := e.request(ctx, batch)
		if err != nil {
			return nil, fmt.Errorf("embed with %s: %w", e.model, err)
		}
		vectors = append(vectors, answers...)
	}
	if slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) != len(vectors[0]) }) {
		return nil, fmt.Errorf("embed with %s: the server's vectors differ in length", e.model)
	}
	return vectors, nil
}

func (e *Embedder) request(ctx context.Context, texts []string) ([][]float32, error) {
	input := make([]string, len(texts))
	blank := make([]bool, len(texts))
	for i, text := range texts {
		text = textio.Clip(strings.TrimSpace(text), MaxTextBytes)
		input[i] = cmp.Or(text, placeholder)
		blank[i] = text == ""
	}
	request := api.EmbeddingRequestStrings{Input: input, Model: api.EmbeddingModel(e.model)}
	response, err := e.client.CreateEmbeddings(ctx, request)
	if err != nil {
		return nil, err
	}
	if len(response.Data) != len(texts) {
		return nil, fmt.Errorf("the server gave %d vectors for %d texts", len(response.Data), len(texts))
	}
	slices.SortFunc(response.Data, func(a, b api.Embedding) int { return cmp.Compare(a.Index, b.Index) })
	vectors := make([][]float32, len(texts))
	for i, answer := range response.Data {
		if answer.Index != i || len(answer.Embedding) == 0 {
			return nil, errors.New("the server left out a vector")
		}
		if blank[i] {
			clear(answer.Embedding)
		}
		embed.Normalize(answer.Embedding)
		vectors[i] = answer.Embedding
	}
	return vectors, nil
}
