// Package embed turns text into vectors whose dot product measures likeness.
package embed

import "context"

// An Embedder maps texts into one vector space. It is safe for concurrent use.
type Embedder interface {
	// Space names the vector space. Vectors can be compared only if they come
	// from embedders with the same Space, so it changes whenever they would.
	// It does no input or output that could block.
	Space() string

	// Embed returns one vector for each text, in order, all of one length. A
	// vector has unit length, or is all zeros if its text carries no meaning.
	// Only the start of a very long text is read. The result for a text does not
	// depend on the others in the call.
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}
