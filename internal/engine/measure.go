package engine

import "example.com/router/embed"

// PatientEmbedder returns the config's embedder for measuring it. Unlike the
// bank's, it waits for a slow endpoint instead of going without.
func (a *Engine) PatientEmbedder() (embed.Embedder, error) {
	c, err := a.Config()
	if err != nil {
		return nil, err
	}
	return a.openEmbedder(c.Embedder)
}
