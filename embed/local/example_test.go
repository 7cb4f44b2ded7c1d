package local_test

import (
	"context"
	"fmt"

	"example.com/router/embed/local"
)

// This downloads 90 MB, once, so it is compiled and not run by the tests.
func Example() {
	ctx := context.Background()
	source := local.Hub(local.DefaultHub, "sentence-transformers/all-MiniLM-L6-v2")
	if err := local.Prepare(ctx, source, "minilm.model"); err != nil {
		fmt.Println(err)
		return
	}
	model, err := local.Open("minilm.model")
	if err != nil {
		fmt.Println(err)
		return
	}
	defer model.Close()
	fmt.Println(model.Embed(ctx, []string{"why does the login test flake?"}))
}
