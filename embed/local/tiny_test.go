package local

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/router/internal/simd"
)

// A folder is the files of a model, by path.
type folder map[string][]byte

// tinyModel returns a model with seeded random weights: a transformer if it has
// layers, and otherwise a static model. Its sizes are not multiples of a block.
func tinyModel(t testing.TB, layers uint32) folder {
	pieces := strings.Fields("[PAD] [UNK] [CLS] [SEP] [MASK] " +
		"fix the fail ##ing login test write release notes ? ! _ . 修 复")
	for _, r := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		pieces = append(pieces, string(r), continuation+string(r))
	}
	vocab := map[string]int{}
	for i, piece := range pieces {
		vocab[piece] = i
	}
	m := Model{shape: shape{Tokens: uint32(len(pieces)), Width: 48, Layers: layers, Heads: 4, Hidden: 80}}
	weights := randomWeights{random: rand.New(rand.NewPCG(1, 2)), index: map[string]tensor{}}
	m.walk(&weights)
	config := map[string]any{"model_type": "model2vec", "normalize": true}
	if layers == 0 {
		weights.index = map[string]tensor{"embeddings": weights.index[wordsName]}
	} else {
		weights.add(segmentsName, 2, m.Width)
		config = map[string]any{
			"model_type": "bert", "hidden_act": "gelu", "hidden_size": m.Width, "intermediate_size": m.Hidden,
			"num_hidden_layers": layers, "num_attention_heads": m.Heads, "layer_norm_eps": 1e-12,
			"vocab_size": m.Tokens, "max_position_embeddings": MaxTokens,
		}
	}
	index := marshal(t, weights.index)
	return folder{
		"config.json": marshal(t, config),
		"modules.json": []byte(`[{"idx": 0, "name": "0", "path": "", "type": "sentence_transformers.models.Transformer"},
			{"idx": 1, "name": "1", "path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}]`),
		"1_Pooling/config.json": []byte(`{"word_embedding_dimension": 48, "pooling_mode_mean_tokens": true}`),
		"tokenizer.json": []byte(`{"added_tokens": [], "pre_tokenizer": {"type": "BertPreTokenizer"},
			"post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
			"normalizer": {"type": "BertNormalizer", "lowercase": true, "clean_text": true, "handle_chinese_chars": true},
			"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
			"max_input_chars_per_word": 100, "vocab": ` + string(marshal(t, vocab)) + `}}`),
		"model.safetensors": slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(index))), index, weights.data),
	}
}

type randomWeights struct {
	random *rand.Rand
	index  map[string]tensor
	data   []byte
}

func (w *randomWeights) add(name string, shape ...uint32) {
	n := shape[0]
	spread := float32(0.6)
	centre := float32(0)
	if len(shape) == 2 {
		n *= shape[1]
	}
	if strings.HasSuffix(name, "LayerNorm.weight") {
		centre = 1
	}
	if name == wordsName { // Words must count for more than positions.
		spread = 4
	}
	values := make([]float32, n)
	for i := range values {
		values[i] = centre + spread*(w.random.Float32()-0.5)
	}
	start := uint64(len(w.data))
	for _, value := range values {
		w.data = binary.LittleEndian.AppendUint32(w.data, math.Float32bits(value))
	}
	w.index[name] = tensor{"F32", shape, [2]uint64{start, uint64(len(w.data))}}
}

func (w *randomWeights) floats(name string, _ *[]float32, n int) {
	if name == positionsName {
		w.add(name, MaxTokens, uint32(n/MaxTokens))
	} else {
		w.add(name, uint32(n))
	}
}

func (w *randomWeights) matrix(name string, _ *simd.Matrix, rows, width int) {
	w.add(name, uint32(rows), uint32(width))
}

func marshal(t testing.TB, v any) []byte {
	data, err := json.Marshal(v)
	must(t, err)
	return data
}

func (f folder) source(t testing.TB) Source {
	dir := t.TempDir()
	for name, data := range f {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, data, 0o600))
	}
	return Folder(dir)
}

func prepare(t testing.TB, source Source) (path string) {
	path = filepath.Join(t.TempDir(), "model")
	must(t, Prepare(t.Context(), source, path))
	return path
}

func open(t testing.TB, path string) *Model {
	m, err := Open(path)
	must(t, err)
	t.Cleanup(func() { must(t, m.Close()) })
	return m
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
