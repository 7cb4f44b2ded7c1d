package openai_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"example.com/router/embed/embedtest"
	"example.com/router/embed/openai"
)

var (
	realURL   = flag.String("url", "", "run the conformance test against this server too")
	realModel = flag.String("model", "", "the model to ask that server for")
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestConforms(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if key := r.Header.Get("Authorization"); r.URL.Path != "/v1/embeddings" || key != "Bearer dummy" {
			t.Errorf("request for %s with %q", r.URL.Path, key)
		}
		embedtest.Serve(w, r)
	})
	embedtest.Conform(t, openai.New(url+"/v1/", "small", "dummy"))
	if *realURL != "" {
		e := openai.New(*realURL, *realModel, "")
		embedtest.Conform(t, e)
		embedtest.Paraphrases(t, e)
	}
}

func TestBadAnswersAreErrors(t *testing.T) {
	for name, test := range map[string]struct {
		status     int
		body, want string
	}{
		"refused":  {401, `{"error": {"message": "wrong key"}}`, "wrong key"},
		"web page": {200, `<html>`, "invalid character"},
		"too few":  {200, `{"data": [{"index": 0, "embedding": [1]}]}`, "1 vectors for 2 texts"},
		"repeated": {200, `{"data": [{"index": 0, "embedding": [1]}, {"index": 0, "embedding": [1]}]}`, "left out"},
		"empty":    {200, `{"data": [{"index": 0, "embedding": [1]}, {"index": 1}]}`, "left out"},
		"ragged":   {200, `{"data": [{"embedding": [1]}, {"index": 1, "embedding": [1, 2]}]}`, "differ in length"},
	} {
		t.Run(name, func(t *testing.T) {
			url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(test.status)
				fmt.Fprint(w, test.body)
			})
			_, err := openai.New(url, "small", "").Embed(t.Context(), []string{"a", "b"})
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("error %v, want %q", err, test.want)
			}
		})
	}
}

func TestSilentServerEndsWithTheContext(t *testing.T) {
	url := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if _, err := io.Copy(io.Discard, r.Body); err != nil {
			t.Log(err) // The client may have given up already.
		}
		<-r.Context().Done()
	})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := openai.New(url, "small", "").Embed(ctx, []string{"a"}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("error %v, want the deadline", err)
	}
}

func Example() {
	server := httptest.NewServer(http.HandlerFunc(embedtest.Serve))
	vectors, err := openai.New(server.URL+"/v1", "all-minilm", "").Embed(context.Background(), []string{"fix the test"})
	server.Close()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(vectors), "vector of", len(vectors[0]))
	// Output: 1 vector of 256
}
