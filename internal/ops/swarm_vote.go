package ops

import (
	"context"
	"errors"
	"strings"

	"example.com/router/swarm"
)

// SwarmQuestion is the input of [Swarm.Propose].
type SwarmQuestion struct {
	Caller
	Question  string   `json:"question"`
	Options   []string `json:"options"`
	TimeoutMS *int64   `json:"timeoutMs,omitempty" jsonschema:"30000 by default"`
}

// Propose opens a vote.
func (s Swarm) Propose(ctx context.Context, in SwarmQuestion) (swarm.Consensus, error) {
	member, err := s.member(ctx, in.Caller, in.Question, strings.Join(in.Options, "\n"))
	if err != nil {
		return swarm.Consensus{}, err
	}
	timeout := fromMillis(valueOr(in.TimeoutMS, swarm.DefaultTimeout.Milliseconds()))
	return member.Propose(ctx, in.Question, in.Options, timeout)
}

// SwarmBallot is the input of [Swarm.Vote].
type SwarmBallot struct {
	SwarmID
	Option string `json:"option"`
}

// A CastVote is how a vote stands after a ballot.
type CastVote struct {
	Accepted bool `json:"accepted"`
	swarm.Consensus
}

// Vote casts the caller's vote.
func (s Swarm) Vote(ctx context.Context, in SwarmBallot) (CastVote, error) {
	member, err := s.member(ctx, in.Caller)
	if err != nil {
		return CastVote{}, err
	}
	standing, err := member.Vote(ctx, in.ID, in.Option)
	return CastVote{Accepted: err == nil, Consensus: standing}, err
}

// SwarmVoteQuery is the input of [Swarm.Standing].
type SwarmVoteQuery struct {
	Caller
	ID string `json:"id,omitempty" jsonschema:"the latest vote if unset"`
}

// Standing returns how one vote stands.
func (s Swarm) Standing(ctx context.Context, in SwarmVoteQuery) (swarm.Consensus, error) {
	shared, err := s.view(ctx, in.Caller)
	if err != nil {
		return swarm.Consensus{}, err
	}
	if in.ID != "" {
		return shared.Consensus(ctx, in.ID)
	}
	all, err := shared.Consensuses(ctx)
	if err != nil {
		return swarm.Consensus{}, err
	}
	if len(all) == 0 {
		return swarm.Consensus{}, errors.New("there has been no vote in this project")
	}
	return all[len(all)-1], nil
}

// SwarmVotes is the result of [Swarm.Votes].
type SwarmVotes struct {
	Count    int               `json:"count"`
	Requests []swarm.Consensus `json:"requests"`
}

// Votes returns how every vote stands.
func (s Swarm) Votes(ctx context.Context, in Caller) (SwarmVotes, error) {
	shared, err := s.view(ctx, in)
	if err != nil {
		return SwarmVotes{}, err
	}
	votes, err := shared.Consensuses(ctx)
	return SwarmVotes{Count: len(votes), Requests: votes}, err
}
