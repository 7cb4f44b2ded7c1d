package hnsw_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"example.com/router/reasoningbank/hnsw"
)

func Example() {
	dir, err := os.MkdirTemp("", "hnsw")
	check(err)
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "compass")

	w, err := hnsw.Edit(context.Background(), path, "directions")
	check(err)
	check(w.Add(
		hnsw.Entry{ID: 1, Vector: []float32{0, 1}},
		hnsw.Entry{ID: 2, Vector: []float32{1, 1}},
		hnsw.Entry{ID: 3, Vector: []float32{1, 0}},
	))
	check(w.Close())

	index, err := hnsw.Open(path, "directions")
	check(err)
	defer index.Close()
	hits, err := index.Search([]float32{0, 5}, 2)
	check(err)
	for _, hit := range hits {
		fmt.Printf("%d %.2f\n", hit.ID, hit.Score)
	}
	// Output:
	// 1 1.00
	// 2 0.71
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
