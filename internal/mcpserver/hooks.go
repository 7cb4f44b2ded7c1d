package mcpserver

func addHooks(*Server) {}
