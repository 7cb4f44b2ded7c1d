// Package embedtest holds the test that every [embed.Embedder] must pass, and a
// stand-in for an embeddings server.
package embedtest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/router/embed"
)

// Conform tests e against the contract of [embed.Embedder].
func Conform(t *testing.T, e embed.Embedder) {
	space := e.Space()
	texts := []string{
		"fix the failing login test", "fix the login test", "write release notes",
		"", " \n\t", "Réparer le test", "修复登录测试", "bad bytes \xff\x00 in a test", "?!", "🙂",
	}
	for i := range 70 { // More than a server takes at once.
		texts = append(texts, fmt.Sprintf("test number %d", i))
	}
	vectors := mustEmbed(t, e, texts...)

	t.Run("unit length or zeros", func(t *testing.T) {
		for i, v := range vectors {
			length := Cosine(v, v)
			if len(v) != len(vectors[0]) || length != 0 && !(math.Abs(length-1) < 1e-4) {
				t.Errorf("%q: %d dimensions and squared length %v", texts[i], len(v), length)
			}
			if strings.TrimSpace(texts[i]) == "" && length != 0 {
				t.Errorf("%q has a meaning", texts[i])
			}
		}
	})
	t.Run("like texts are nearer", func(t *testing.T) {
		if like, unlike := Cosine(vectors[0], vectors[1]), Cosine(vectors[0], vectors[2]); like <= unlike {
			t.Errorf("like texts score %v and unlike ones %v", like, unlike)
		}
	})
	t.Run("alone and concurrently as in a batch", func(t *testing.T) {
		var group sync.WaitGroup
		for _, i := range []int{0, 1, 2, 3, 5, 6, 40, len(texts) - 1} {
			group.Go(func() {
				if alone, err := e.Embed(t.Context(), texts[i:i+1]); err != nil || !same(alone[0], vectors[i]) {
					t.Errorf("%q differs alone; error %v", texts[i], err)
				}
			})
		}
		group.Wait()
	})
	t.Run("only the start of a long text", func(t *testing.T) {
		long := strings.Repeat("fix the login test ", 1<<16)
		if v := mustEmbed(t, e, long, long+strings.Repeat("write release notes ", 1<<16)); !same(v[0], v[1]) {
			t.Error("the end of a megabyte of text changed its vector")
		}
	})
	t.Run("no texts", func(t *testing.T) { mustEmbed(t, e) })
	if space == "" || e.Space() != space {
		t.Errorf("Space was %q and is %q", space, e.Space())
	}
}

func mustEmbed(t *testing.T, e embed.Embedder, texts ...string) [][]float32 {
	t.Helper()
	vectors, err := e.Embed(t.Context(), texts)
	if err != nil || len(vectors) != len(texts) {
		t.Fatalf("%d vectors for %d texts; error %v", len(vectors), len(texts), err)
	}
	return vectors
}

// same allows for a server whose rounding depends on its batch.
func same(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x-y)) < 2e-3 })
}

// Cosine returns the likeness of two vectors of unit length.
func Cosine(a, b []float32) (sum float64) {
	for i, x := range a {
		sum += float64(x) * float64(b[i])
	}
	return sum
}
