package mcpserver

import "example.com/router/internal/ops"

// addV2 adds operations of the other sets under claude-flow V2's names.
func addV2(s *Server) {
	addSwarmSetup(s, "task_orchestrate")
	add(s, "memory_usage", destroys, useMemory,
		"Store, retrieve, delete or list this project's notes.")
	add(s, "neural_status", reads, (*ops.Operations).Status,
		"The router's settings in this project, and how much it has learned.")
	add(s, "neural_train", writes, (*ops.Operations).Pretrain,
		"Learn from a repository's commits, dependencies and past sessions.")
}
