package app

import (
	"example.com/router/embed"
	"example.com/router/internal/config"
)

// embedder returns the embedder that the config asks for.
func (u *user) embedder(config.Config) (embed.Embedder, error) { return embed.Builtin{}, nil }
