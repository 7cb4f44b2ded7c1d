package engine

import (
	"context"
	"errors"
	"os"
	"strconv"
	"time"

	"example.com/router/embed"
)

// restPeriod is how long an endpoint is left alone after it runs out of time.
const restPeriod = 5 * time.Minute

var errResting = errors.New("the endpoint ran out of time, and is not asked again for a few minutes")

// impatient keeps a slow endpoint from holding up prompts. One call waits for the
// timeout. It then leaves a marker file, and for restPeriod every process fails at
// once, which makes the bank answer without similar tasks.
type impatient struct {
	embed.Embedder
	timeout time.Duration
	marker  string // holds the Unix time of the last timeout
	now     func() time.Time
}

func (e impatient) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if e.resting() {
		return nil, errResting
	}
	const textsPerTimeout = 8 // A batch shares its round trip.
	ctx, cancel := context.WithTimeoutCause(ctx, e.timeout*time.Duration(1+len(texts)/textsPerTimeout), errResting)
	defer cancel()
	vectors, err := e.Embedder.Embed(ctx, texts)
	if err != nil && errors.Is(context.Cause(ctx), errResting) {
		return nil, errors.Join(errResting, os.WriteFile(e.marker, strconv.AppendInt(nil, e.now().Unix(), 10), 0o600))
	}
	return vectors, err
}

func (e impatient) resting() bool {
	data, _ := os.ReadFile(e.marker) // With no marker the last timeout was in 1970.
	seconds, _ := strconv.ParseInt(string(data), 10, 64)
	return e.now().Sub(time.Unix(seconds, 0)).Abs() < restPeriod // The clock may have gone back.
}
