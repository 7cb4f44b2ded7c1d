package ops

import (
	"context"

	"example.com/router/internal/learn"
)

// A PretrainRequest asks for a repository to be learned from.
type PretrainRequest struct {
	RepositoryPath string `json:"repositoryPath,omitempty" jsonschema:"this project by default"`
}

// Pretrain learns from a repository's commits, files and past sessions.
func (o *Operations) Pretrain(ctx context.Context, req PretrainRequest) (learn.Summary, error) {
	return o.engine.Pretrain(ctx, learn.Options{Path: req.RepositoryPath})
}
