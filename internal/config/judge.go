package config

import (
	"errors"

	"example.com/router/reasoningbank/llm"
)

// setJudge takes the section whole or not at all: with its cap dropped, it would
// spend more than the user meant.
func (c *Config) setJudge(e entry) error {
	v := llm.Options{DailyTokens: llm.DefaultDailyTokens, TimeoutMs: llm.DefaultTimeoutMs}
	err := e.whole([]field{
		{"url", parsed(&v.URL, parseEndpoint)},
		{"model", parsed(&v.Model, parseName)},
		{"keyEnv", parsed(&v.KeyEnv, parseVariable)},
		{"distill", set(&v.Distill)},
		{"dailyTokens", between(&v.DailyTokens, 1, 1_000_000_000)},
		{"timeoutMs", between(&v.TimeoutMs, 1, 600_000)},
	})
	if err != nil {
		return err
	}
	if v.URL == "" || v.Model == "" {
		return errors.New("it needs a url and a model")
	}
	c.Judge = v
	return nil
}
