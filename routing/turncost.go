package routing

import "time"

// A turnSize is how much a turn does, on average.
type turnSize struct {
	requests float64
	output   float64 // tokens
	growth   float64 // tokens that it adds to the context
	duration time.Duration
}

func meanSize(sizes []turnSize, weights []float64) turnSize {
	var mean turnSize
	total := sum(weights)
	for i, size := range sizes {
		share := weights[i] / total
		mean.requests += share * size.requests
		mean.output += share * size.output
		mean.growth += share * size.growth
		mean.duration += time.Duration(share * float64(size.duration))
	}
	return mean
}

// cost returns the list price in USD of a turn that starts on a warm cache.
func (t turnSize) cost(spec Spec, ttl time.Duration, context float64) float64 {
	midway := context + t.growth/2
	rates := spec.rates(ttl, midway)
	return t.requests*midway*rates.read + t.growth*rates.rewrite() + t.output*rates.output
}

// rates are a model's prices in USD for one token.
type rates struct{ read, write, output float64 }

// rewrite is what writing a token to the cache costs over reading it.
func (r rates) rewrite() float64 { return r.write - r.read }

// rates returns the prices for a cache of some lifetime and a context of some size.
func (s Spec) rates(ttl time.Duration, context float64) rates {
	tokens := max(int64(context), 1)
	var hourWrites int64
	if ttl >= time.Hour {
		hourWrites = tokens
	}
	reading := s.Price(Tokens{CacheRead: tokens}, 0)
	return rates{
		read:   reading / float64(tokens),
		write:  s.Price(Tokens{CacheWrite: tokens}, hourWrites) / float64(tokens),
		output: s.Price(Tokens{CacheRead: tokens, Output: 1}, 0) - reading,
	}
}
