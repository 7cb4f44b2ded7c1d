package config

import (
	"errors"
	"strings"

	"example.com/router/reasoningbank/llm"
)

// judge is true or false for the host's own model, or else names an endpoint.
func (c *Config) judge() value {
	onHost, endpoint := flag(&c.HostJudge), c.judgeEndpoint()
	return value{
		read: func(e entry) error {
			// Whoever wrote this key and got it wrong did not ask for the default.
			c.HostJudge = false
			if strings.HasPrefix(string(e.raw), "{") {
				return endpoint.then(func() error {
					c.HostJudge = true
					return nil
				}).read(e)
			}
			return onHost.read(e)
		},
		schema: func() schema { return schema{"oneOf": []schema{onHost.schema(), endpoint.schema()}} },
		current: func() any {
			if c.Judge.URL == "" {
				return c.HostJudge
			}
			return c.Judge
		},
	}
}

// judgeEndpoint is taken whole or not at all: with its cap dropped, it would spend
// more than the user meant.
func (c *Config) judgeEndpoint() value {
	v := llm.Options{DailyTokens: llm.DefaultDailyTokens, TimeoutMs: llm.DefaultTimeoutMs}
	return record(
		key{"url", "An OpenAI-compatible endpoint.", text(&v.URL, parseEndpoint)},
		key{"model", "Its name at the endpoint.", text(&v.Model, parseName)},
		key{"keyEnv", "The environment variable that holds its key.", text(&v.KeyEnv, parseVariable)},
		key{"distill", "Also have it draft lessons, for you to review.", flag(&v.Distill)},
		key{"dailyTokens", "The most tokens in a day of UTC.", number(&v.DailyTokens, 1, 1_000_000_000)},
		key{"timeoutMs", "Its time for one request.", number(&v.TimeoutMs, 1, 600_000)},
	).then(func() error {
		if v.URL == "" || v.Model == "" {
			return errors.New("it needs a url and a model")
		}
		c.Judge = v
		return nil
	})
}
