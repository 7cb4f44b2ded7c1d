package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"time"

	"example.com/router/embed"
	"example.com/router/internal/atomicfile"
)

// embedderCooldown is how long an endpoint is left alone after it runs out of time.
const embedderCooldown = 5 * time.Minute

var errEmbedderCoolingDown = errors.New("the endpoint ran out of time, and is not asked again for a few minutes")

// An embedderBreaker is a circuit breaker that keeps a slow endpoint from holding up
// prompts. One call waits for the timeout. It then leaves a marker file, and during the
// cooldown every process fails at once, which makes the bank answer without similar tasks.
type embedderBreaker struct {
	embed.Embedder
	timeout time.Duration
	marker  string // the path of a file that holds the Unix time of the last timeout
	now     func() time.Time
}

func (b embedderBreaker) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if err := b.checkCooldown(); err != nil {
		return nil, err
	}
	const textsPerTimeout = 8 // A batch shares its round trip.
	timeout := b.timeout * time.Duration(1+len(texts)/textsPerTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errEmbedderCoolingDown)
	defer cancel()
	vectors, err := b.Embedder.Embed(ctx, texts)
	if err == nil || !errors.Is(context.Cause(ctx), errEmbedderCoolingDown) {
		return vectors, err
	}
	if err := atomicfile.Write(b.marker, strconv.AppendInt(nil, b.now().Unix(), 10), 0o600); err != nil {
		return nil, fmt.Errorf("note that the endpoint ran out of time: %w", err)
	}
	return nil, errEmbedderCoolingDown
}

// checkCooldown returns an error if the endpoint is not to be asked now.
func (b embedderBreaker) checkCooldown() error {
	data, err := os.ReadFile(b.marker)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	// A marker that holds no time is like none. The clock may have gone back since it was written.
	seconds, err := strconv.ParseInt(string(data), 10, 64)
	if err == nil && b.now().Sub(time.Unix(seconds, 0)).Abs() < embedderCooldown {
		return errEmbedderCoolingDown
	}
	return nil
}
