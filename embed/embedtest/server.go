package embedtest

import (
	"encoding/json"
	"net/http"
	"slices"

	api "github.com/sashabaranov/go-openai"

	"example.com/router/embed"
)

// Serve answers an OpenAI embeddings request with the built-in embedder's
// vectors. It takes the liberties that real servers do: it refuses empty and long
// texts, does not scale to unit length, and answers out of order.
func Serve(w http.ResponseWriter, r *http.Request) {
	var request api.EmbeddingRequestStrings
	err := json.NewDecoder(r.Body).Decode(&request)
	if err != nil || slices.ContainsFunc(request.Input, func(s string) bool { return s == "" || len(s) > 512 }) {
		http.Error(w, `{"error": {"message": "bad input"}}`, http.StatusBadRequest)
		return
	}
	var response api.EmbeddingResponse
	for i, text := range slices.Backward(request.Input) {
		vector := embed.Builtin{}.Vector(text)
		for j := range vector {
			vector[j] *= 3
		}
		response.Data = append(response.Data, api.Embedding{Index: i, Embedding: vector})
	}
	if err := json.NewEncoder(w).Encode(response); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
