package local

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/router/embed/embedtest"
	"example.com/router/internal/mmap"
	"example.com/router/internal/testenv"
)

// miniLM is the real model: from the folder in ROUTER_TEST_MODEL, or from the hub
// in a full run.
func miniLM(t testing.TB) Source {
	if dir := os.Getenv("ROUTER_TEST_MODEL"); dir != "" {
		return Folder(dir)
	}
	if os.Getenv("ROUTER_TEST_ALL") != "1" {
		testenv.Missing(t, "ROUTER_TEST_MODEL names no folder with all-MiniLM-L6-v2")
	}
	return Hub(cmp.Or(os.Getenv("HF_ENDPOINT"), DefaultHub), "sentence-transformers/all-MiniLM-L6-v2")
}

// testdata/README.md says where the reference vectors come from.
func TestConformsAndMatchesReference(t *testing.T) {
	for name, source := range map[string]func(testing.TB) Source{
		"tiny-bert":   func(t testing.TB) Source { return tinyModel(t, 2).source(t) },
		"tiny-static": func(t testing.TB) Source { return tinyModel(t, 0).source(t) },
		"minilm":      miniLM,
	} {
		t.Run(name, func(t *testing.T) {
			m := open(t, prepare(t, source(t)))
			embedtest.Conform(t, m)

			data, err := os.ReadFile(filepath.Join("testdata", name+".json"))
			must(t, err)
			var reference map[string][]float32
			must(t, json.Unmarshal(data, &reference))
			for text, want := range reference {
				got, err := m.Embed(t.Context(), []string{text})
				must(t, err)
				if cosine := embedtest.Cosine(got[0], want); !(cosine >= 0.998) {
					t.Errorf("%q: cosine with the reference is %.5f", text, cosine)
				}
			}
		})
	}
}

func TestMiniLMRetrievesParaphrases(t *testing.T) {
	embedtest.Paraphrases(t, open(t, prepare(t, miniLM(t))))
}

func TestSpaceFollowsContents(t *testing.T) {
	files := tinyModel(t, 2)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if data, ok := files[strings.TrimPrefix(r.URL.Path, "/acme/tiny/resolve/main/")]; ok {
			if _, err := w.Write(data); err != nil {
				t.Error(err)
			}
		} else {
			http.NotFound(w, r)
		}
	}))
	defer hub.Close()
	space := func(source Source) string { return open(t, prepare(t, source)).Space() }
	if a, b := space(files.source(t)), space(Hub(hub.URL, "acme/tiny")); a != b {
		t.Errorf("one model is %s from a folder and %s from a hub", a, b)
	}
	if a := space(files.source(t)); a == space(tinyModel(t, 1).source(t)) {
		t.Errorf("two models are both %s", a)
	}
	err := Prepare(t.Context(), Hub(hub.URL, "acme/other"), filepath.Join(t.TempDir(), "model"))
	if err == nil || !strings.Contains(err.Error(), "404") {
		t.Errorf("unknown model: error %v", err)
	}
}

func TestPrepareNamesTheFault(t *testing.T) {
	for _, test := range []struct{ file, old, new, want string }{
		{"config.json", `"bert"`, `"mpnet"`, `"mpnet" model is neither`},
		{"config.json", `"hidden_size":48`, `"hidden_size":40`, "has shape"},
		{"config.json", `"num_attention_heads":4`, `"num_attention_heads":0`, "sizes are not supported"},
		{"config.json", `"num_hidden_layers":2`, `"num_hidden_layers":3`, "no tensor encoder.layer.2"},
		{"config.json", `{`, `<`, "config.json"},
		{"1_Pooling/config.json", "true", "false", "mean pooling"},
		{"tokenizer.json", `"lowercase": true`, `"lowercase": false`, "uncased WordPiece"},
		{"tokenizer.json", `"fix":5`, `"fix":5000`, "bad number"},
		{"tokenizer.json", `"[CLS]":`, `"<s>":`, "no [CLS] token"},
		{"model.safetensors", "F32", "F16", "only F32"},
		{"model.safetensors", "", "version https://git-lfs", "git lfs pull"},
	} {
		files := tinyModel(t, 2)
		files[test.file] = bytes.Replace(files[test.file], []byte(test.old), []byte(test.new), 1)
		path := filepath.Join(t.TempDir(), "model")
		if err := Prepare(t.Context(), files.source(t), path); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s with %s: error %v, want %q", test.file, test.new, err, test.want)
		}
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s with %s: a model was written", test.file, test.new)
		}
	}
}

func TestModelCutShort(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file be cut")
	}
	path := prepare(t, tinyModel(t, 2).source(t))
	m := open(t, path)
	for _, size := range []int64{5000, 10, 0} {
		must(t, os.Truncate(path, size))
		if _, err := Open(path); !errors.Is(err, ErrDamaged) {
			t.Errorf("Open at %d bytes: error %v", size, err)
		}
	}
	if _, err := m.Embed(t.Context(), []string{"fix"}); !errors.Is(err, mmap.ErrFault) {
		t.Errorf("Embed: error %v", err)
	}
}

// A checkpoint that is accepted must give a model that embeds any text.
func FuzzCheckpointAndText(f *testing.F) {
	files := tinyModel(f, 0)
	f.Add(files["model.safetensors"], "Fixing 修复 \xff\u0301")
	f.Fuzz(func(t *testing.T, checkpoint []byte, text string) {
		files["model.safetensors"] = checkpoint
		path := filepath.Join(t.TempDir(), "model")
		source := func(_ context.Context, file string) (io.ReadCloser, error) {
			return io.NopCloser(bytes.NewReader(files[file])), nil
		}
		if Prepare(t.Context(), source, path) == nil {
			_, err := open(t, path).Embed(t.Context(), []string{text})
			must(t, err)
		}
	})
}

func BenchmarkMiniLM(b *testing.B) {
	path := prepare(b, miniLM(b))
	for _, words := range []int{14, MaxTokens} {
		b.Run(fmt.Sprint("words=", words), func(b *testing.B) {
			text := []string{strings.Repeat("test ", words)}
			for b.Loop() {
				m, err := Open(path)
				must(b, err)
				_, err = m.Embed(b.Context(), text)
				must(b, errors.Join(err, m.Close()))
			}
		})
	}
}
