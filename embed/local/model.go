// Package local embeds text with a model that runs in this process, in pure Go.
//
// It reads two kinds of model, both with a WordPiece vocabulary: a BERT sentence
// transformer with mean pooling, such as sentence-transformers/all-MiniLM-L6-v2,
// and a Model2Vec static model. [Prepare] converts one, once, into a file that
// [Open] only has to map, so a process that embeds one text parses nothing.
package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/router/embed"
	"example.com/router/internal/mmap"
	"example.com/router/internal/simd"
)

// MaxTokens is the number of word pieces that are read of a text, about 90 words.
// A transformer's time grows with it, and MiniLM was trained on no more.
const MaxTokens = 128

// ErrDamaged means that a file is not a whole model that this version prepared.
var ErrDamaged = errors.New("prepared model is damaged or of another version")

// A Model is an [embed.Embedder].
type Model struct {
	shape
	digest     [8]byte
	vocabulary vocabulary
	words      simd.Matrix // a row for each token
	encoder    encoder     // empty in a static model

	data       []byte // the mapping that all the above point into
	workspaces sync.Pool
}

// Open maps a file that [Prepare] wrote.
func Open(path string) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() < headerSize {
		return nil, fmt.Errorf("%s: %w", path, ErrDamaged)
	}
	m := new(Model)
	if m.data, err = mmap.Map(f, int(info.Size()), false); err != nil {
		return nil, err
	}
	if err := mmap.Guard(m.decode); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), m.Close())
	}
	return m, nil
}

// Close releases the file.
func (m *Model) Close() error { return mmap.Unmap(m.data) }

// Space names the model by a digest of its contents.
func (m *Model) Space() string { return fmt.Sprintf("local/%x", m.digest) }

// Embed implements [embed.Embedder]. It spreads the texts over all processors.
func (m *Model) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, text := range texts {
		group.Go(func() error {
			return mmap.Guard(func() (err error) {
				vectors[i], err = m.vector(ctx, text)
				return err
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return vectors, nil
}

// vector returns the mean of the vectors of a text's tokens, at unit length.
func (m *Model) vector(ctx context.Context, text string) ([]float32, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	width := int(m.Width)
	sum := make([]float32, width)
	tokens := m.tokens(text)
	if len(tokens) == 0 {
		return sum, nil
	}
	w, ok := m.workspaces.Get().(*workspace)
	if !ok {
		w = new(workspace)
	}
	defer m.workspaces.Put(w)
	states := w.states.resize(len(tokens), width)
	for i, token := range tokens {
		row := m.words.Row(int(token))
		step := m.words.Steps[token]
		for j := range width {
			states.values[i*width+j] = float32(row[j]) * step
		}
	}
	if m.Layers > 0 {
		if err := m.encoder.run(ctx, w, m.shape); err != nil {
			return nil, err
		}
	}
	for i := range tokens {
		add(sum, states.row(i))
	}
	embed.Normalize(sum)
	return sum, nil
}
