// Package testpolicy gives tests the built-in policy with its aliases held still,
// so that adding a model to the catalogue changes none of their expectations.
package testpolicy

import (
	"example.com/router/internal/host/claudecode/models"
	"example.com/router/routing"
)

// The models that the aliases stand for in tests.
const (
	Haiku  routing.Model = "claude-haiku-5-5"
	Sonnet routing.Model = "claude-sonnet-5-5"
	Opus   routing.Model = "claude-opus-5-5"
)

// New returns the policy of a user with no config file.
func New() routing.Policy {
	policy := models.Policy()
	policy.Models[models.Haiku] = Haiku
	policy.Models[models.Sonnet] = Sonnet
	policy.Models[models.Opus] = Opus
	return policy
}
