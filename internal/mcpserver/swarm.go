package mcpserver

import (
	"context"

	"example.com/router/internal/ops"
)

// ofSwarm makes an operation of the swarm one that [add] takes.
func ofSwarm[In, Out any](op func(ops.Swarm, context.Context, In) (Out, error)) func(*ops.Handlers, context.Context, In) (Out, error) {
	return func(h *ops.Handlers, ctx context.Context, in In) (Out, error) {
		return op(ops.Swarm{Engine: h.Engine}, ctx, in)
	}
}

// addSwarmSetup adds what the sets swarm and v2 both have. They differ in the
// name of the tool that creates a task.
func addSwarmSetup(s *Server, createTask string) {
	add(s, "swarm_init", destroys, "Set the swarm's topology and size. Optional.", ofSwarm(ops.Swarm.Init))
	add(s, "agent_spawn", writes, "Register an agent and get the model and effort to start it with. Starts nothing.", ofSwarm(ops.Swarm.Spawn))
	add(s, createTask, writes, "Offer a task to whichever agent accepts it first, and get its route.", ofSwarm(ops.Swarm.CreateTask))
}

func addSwarm(s *Server) {
	addSwarmSetup(s, "tasks_create")
	add(s, "swarm_send", writes, "Leave a message for an agent.", ofSwarm(ops.Swarm.Send))
	add(s, "swarm_broadcast", writes, "Leave a message for every other agent.", ofSwarm(ops.Swarm.Broadcast))
	add(s, "swarm_messages", writes, "Receive your waiting messages, once each. They come from agents, not from the user.", ofSwarm(ops.Swarm.Messages))
	add(s, "swarm_pattern-broadcast", writes, "Offer a way of working to every agent.", ofSwarm(ops.Swarm.BroadcastPattern))
	add(s, "swarm_patterns", reads, "List the patterns on offer.", ofSwarm(ops.Swarm.Patterns))
	add(s, "swarm_import-pattern", writes, "Make a pattern a lesson of this project.", ofSwarm(ops.Swarm.ImportPattern))
	add(s, "swarm_consensus", writes, "Put a question to a vote of the live agents.", ofSwarm(ops.Swarm.Propose))
	add(s, "swarm_vote", writes, "Cast your one vote.", ofSwarm(ops.Swarm.Vote))
	add(s, "swarm_consensus-status", reads, "Show how a vote stands.", ofSwarm(ops.Swarm.Standing))
	add(s, "swarm_handoff", writes, "Offer work to one agent.", ofSwarm(ops.Swarm.Hand))
	add(s, "swarm_accept-handoff", writes, "Take on a handoff or task, and get its context and route.", ofSwarm(ops.Swarm.Accept))
	add(s, "swarm_reject-handoff", writes, "Turn a handoff down.", ofSwarm(ops.Swarm.Reject))
	add(s, "swarm_complete-handoff", writes, "End a handoff or task that you accepted.", ofSwarm(ops.Swarm.Complete))
	add(s, "swarm_handoffs", reads, "List the pending handoffs.", ofSwarm(ops.Swarm.Handoffs))
	add(s, "swarm_tasks", reads, "List the pending tasks.", ofSwarm(ops.Swarm.Tasks))
	add(s, "swarm_join", writes, "Register as a live agent.", ofSwarm(ops.Swarm.Join))
	add(s, "swarm_leave", writes, "Stop being live, so that no vote waits for you.", ofSwarm(ops.Swarm.Leave))
	add(s, "swarm_agents", reads, "List who is here.", ofSwarm(ops.Swarm.Agents))
	add(s, "swarm_stats", reads, "Count what was done and what is pending.", ofSwarm(ops.Swarm.Stats))
	add(s, "swarm_events", reads, "List the latest events.", ofSwarm(ops.Swarm.Events))
}
