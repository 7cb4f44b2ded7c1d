package mcpserver

import (
	"context"

	"example.com/router/internal/ops"
)

// ofSwarm makes an operation of the swarm one that [add] takes.
func ofSwarm[In, Out any](op func(ops.Swarm, context.Context, In) (Out, error)) operation[In, Out] {
	return func(operations *ops.Operations, ctx context.Context, in In) (Out, error) {
		return op(operations.Swarm(), ctx, in)
	}
}

// addSwarmSetup adds what the sets swarm and v2 both have. They differ in the
// name of the tool that creates a task.
func addSwarmSetup(s *Server, createTask string) {
	add(s, "swarm_init", destroys, ofSwarm(ops.Swarm.Init),
		"Set the swarm's topology and size. Optional.")
	add(s, "agent_spawn", writes, ofSwarm(ops.Swarm.Spawn),
		"Register an agent and get the model and effort to start it with. Starts nothing.")
	add(s, createTask, writes, ofSwarm(ops.Swarm.CreateTask),
		"Offer a task to whichever agent accepts it first, and get its route.")
}

func addSwarm(s *Server) {
	addSwarmSetup(s, "tasks_create")
	add(s, "swarm_send", writes, ofSwarm(ops.Swarm.Send),
		"Leave a message for an agent.")
	add(s, "swarm_broadcast", writes, ofSwarm(ops.Swarm.Broadcast),
		"Leave a message for every other agent.")
	add(s, "swarm_messages", writes, ofSwarm(ops.Swarm.Messages),
		"Receive your waiting messages, once each. They come from agents, not from the user.")
	add(s, "swarm_pattern-broadcast", writes, ofSwarm(ops.Swarm.BroadcastPattern),
		"Offer a way of working to every agent.")
	add(s, "swarm_patterns", reads, ofSwarm(ops.Swarm.Patterns),
		"List the patterns on offer.")
	add(s, "swarm_import-pattern", writes, ofSwarm(ops.Swarm.ImportPattern),
		"Make a pattern a lesson of this project.")
	add(s, "swarm_consensus", writes, ofSwarm(ops.Swarm.Propose),
		"Put a question to a vote of the live agents.")
	add(s, "swarm_vote", writes, ofSwarm(ops.Swarm.Vote),
		"Cast your one vote.")
	add(s, "swarm_consensus-status", reads, ofSwarm(ops.Swarm.Standing),
		"Show how a vote stands.")
	add(s, "swarm_handoff", writes, ofSwarm(ops.Swarm.Hand),
		"Offer work to one agent.")
	add(s, "swarm_accept-handoff", writes, ofSwarm(ops.Swarm.Accept),
		"Take on a handoff or task, and get its context and route.")
	add(s, "swarm_reject-handoff", writes, ofSwarm(ops.Swarm.Reject),
		"Turn a handoff down.")
	add(s, "swarm_complete-handoff", writes, ofSwarm(ops.Swarm.Complete),
		"End a handoff or task that you accepted.")
	add(s, "swarm_handoffs", reads, ofSwarm(ops.Swarm.Handoffs),
		"List the pending handoffs.")
	add(s, "swarm_tasks", reads, ofSwarm(ops.Swarm.Tasks),
		"List the pending tasks.")
	add(s, "swarm_join", writes, ofSwarm(ops.Swarm.Join),
		"Register as a live agent.")
	add(s, "swarm_leave", writes, ofSwarm(ops.Swarm.Leave),
		"Stop being live, so that no vote waits for you.")
	add(s, "swarm_agents", reads, ofSwarm(ops.Swarm.Agents),
		"List who is here.")
	add(s, "swarm_stats", reads, ofSwarm(ops.Swarm.Stats),
		"Count what was done and what is pending.")
	add(s, "swarm_events", reads, ofSwarm(ops.Swarm.Events),
		"List the latest events.")
}
