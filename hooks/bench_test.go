package hooks_test

import (
	"context"
	"fmt"
	"testing"

	"example.com/router/hooks"
)

func BenchmarkExecuteTenHooks(b *testing.B) {
	registry := hooks.New(hooks.Options{})
	idle := func(context.Context, hooks.Input) (hooks.Output, error) { return hooks.Output{}, nil }
	for i := range 10 {
		if _, err := registry.Register(hooks.Hook{Name: fmt.Sprint(i), Event: hooks.PreEdit, Handler: idle}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		registry.Execute(context.Background(), hooks.Input{Event: hooks.PreEdit})
	}
}
