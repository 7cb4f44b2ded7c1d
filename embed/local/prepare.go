package local

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/router/internal/atomicfile"
	"example.com/router/internal/simd"
)

// Prepare reads a model and writes it to path in the form that [Open] takes, with
// its weights in 8 bits. On failure, whatever was at path is still there.
func Prepare(ctx context.Context, source Source, path string) error {
	m := new(Model)
	if err := m.importConfig(ctx, source); err != nil {
		return err
	}
	rows, err := m.importVocabulary(ctx, source)
	if err != nil {
		return err
	}
	file, err := source.read(ctx, "model.safetensors")
	if err != nil {
		return err
	}
	if err := m.importWeights(file, rows); err != nil {
		return fmt.Errorf("model.safetensors: %w", err)
	}
	return atomicfile.Write(path, m.encode(), 0o600)
}

// importConfig reads the shape of a transformer. A static model's is in its weights.
func (m *Model) importConfig(ctx context.Context, source Source) error {
	var config struct {
		Type       string  `json:"model_type"`
		Activation string  `json:"hidden_act"`
		Positions  string  `json:"position_embedding_type"`
		Width      uint32  `json:"hidden_size"`
		Hidden     uint32  `json:"intermediate_size"`
		Layers     uint32  `json:"num_hidden_layers"`
		Heads      uint32  `json:"num_attention_heads"`
		Epsilon    float32 `json:"layer_norm_eps"`
	}
	config.Type = "model2vec" // Model2Vec may leave its type out.
	config.Positions = "absolute"
	if err := source.readJSON(ctx, "config.json", &config); err != nil || config.Type == "model2vec" {
		return err
	}
	if config.Type != "bert" || config.Activation != "gelu" || config.Positions != "absolute" || config.Layers == 0 {
		return fmt.Errorf("config.json: this %q model is neither a plain BERT nor a Model2Vec model", config.Type)
	}
	m.shape = shape{
		Width:   config.Width,
		Hidden:  config.Hidden,
		Layers:  config.Layers,
		Heads:   config.Heads,
		Epsilon: config.Epsilon,
	}

	var modules []struct{ Type string }
	if err := source.readJSON(ctx, "modules.json", &modules); err != nil {
		return fmt.Errorf("not a sentence transformer: %w", err)
	}
	var pooling struct {
		Mean bool `json:"pooling_mode_mean_tokens"`
	}
	if err := source.readJSON(ctx, "1_Pooling/config.json", &pooling); err != nil {
		return err
	}
	if !pooling.Mean || len(modules) > 2 && modules[2].Type != "sentence_transformers.models.Normalize" {
		return errors.New("only a model that ends with mean pooling is supported")
	}
	return nil
}

// importVocabulary sorts the word pieces, and returns each one's row in the
// checkpoint's table of embeddings.
func (m *Model) importVocabulary(ctx context.Context, source Source) (rows []uint32, err error) {
	var tokenizer struct {
		Normalizer struct {
			Type      string
			Lowercase bool
		}
		Model struct {
			Prefix string `json:"continuing_subword_prefix"`
			Vocab  any    // a list in other kinds of tokenizer
		}
	}
	if err := source.readJSON(ctx, "tokenizer.json", &tokenizer); err != nil {
		return nil, err
	}
	pieces, isMap := tokenizer.Model.Vocab.(map[string]any)
	uncased := tokenizer.Normalizer.Type == "BertNormalizer" && tokenizer.Normalizer.Lowercase
	if !isMap || !uncased || tokenizer.Model.Prefix != continuation {
		return nil, errors.New("tokenizer.json: only an uncased WordPiece tokenizer is supported")
	}
	v := vocabulary{offsets: []uint32{0}}
	for _, piece := range slices.Sorted(maps.Keys(pieces)) {
		row, ok := pieces[piece].(float64)
		if !ok || row < 0 || row >= float64(len(pieces)) {
			return nil, fmt.Errorf("tokenizer.json: %q has a bad number", piece)
		}
		rows = append(rows, uint32(row))
		v.text = append(v.text, piece...)
		v.offsets = append(v.offsets, uint32(len(v.text)))
	}
	m.vocabulary = v
	m.Tokens = uint32(len(rows))
	m.TextBytes = uint32(len(v.text))
	if m.Layers == 0 {
		return rows, nil
	}
	for piece, token := range map[string]*uint32{"[UNK]": &m.Unknown, "[CLS]": &m.Start, "[SEP]": &m.End} {
		var ok bool
		if *token, ok = v.find([]byte(piece)); !ok {
			return nil, fmt.Errorf("tokenizer.json: no %s token", piece)
		}
	}
	return rows, nil
}

func (m *Model) importWeights(file []byte, rows []uint32) error {
	c, err := parseCheckpoint(file)
	if err != nil {
		return err
	}
	if m.Layers == 0 {
		table := c.index["embeddings"]
		delete(c.index, "__metadata__")
		if len(table.Shape) != 2 || len(c.index) != 1 {
			return errors.New("a static model must hold one table, named embeddings, and nothing else")
		}
		c.index[wordsName] = table
		m.Width = table.Shape[1]
	}
	if !m.valid() {
		return errors.New("the model's sizes are not supported")
	}
	in := importer{checkpoint: c, wordRows: rows}
	m.walk(&in)
	if m.Layers > 0 {
		var segment []float32
		in.floats(segmentsName, &segment, int(m.Width))
		for i := 0; in.err == nil && i < MaxTokens; i++ {
			add(m.encoder.positions[i*len(segment):][:len(segment)], segment)
		}
	}
	return in.err
}

// An importer fills a model's weights from a checkpoint, until its first error.
type importer struct {
	checkpoint checkpoint
	wordRows   []uint32
	err        error
}

func (in *importer) floats(name string, values *[]float32, n int) {
	if in.err == nil {
		*values, in.err = in.checkpoint.floats(name, n)
	}
}

func (in *importer) matrix(name string, m *simd.Matrix, rows, width int) {
	var values []float32
	in.floats(name, &values, rows*width)
	if in.err != nil {
		return
	}
	// A table of words may be padded with rows that no token uses.
	got := in.checkpoint.index[name].Shape
	if len(got) != 2 || int(got[1]) != width || int(got[0]) != rows && name != wordsName {
		in.err = fmt.Errorf("tensor %s has shape %d, want [%d %d]", name, got, rows, width)
		return
	}
	m.Reset(rows, width)
	for i := range rows {
		row := i
		if name == wordsName {
			row = int(in.wordRows[i])
		}
		m.Set(i, values[row*width:][:width])
	}
}
