// Package mcpserver is the MCP door to the operations of package handlers.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/router/internal/engine"
	"example.com/router/internal/ops"
	"example.com/router/internal/version"
	"example.com/router/reasoningbank"
)

// DefaultSet is the set of tools that is served unless others are asked for.
const DefaultSet = "hooks"

// A set is tools that are wanted together. Each tool's description costs a
// session tokens, so a session gets only the sets that it asks for.
type set struct {
	name string
	add  func(*Server)
}

func sets() []set {
	return []set{
		{DefaultSet, addHooks},
		{"swarm", addSwarm},
		{"v2", addV2},
	}
}

// SetNames returns the name of each set of tools.
func SetNames() []string {
	var names []string
	for _, s := range sets() {
		names = append(names, s.name)
	}
	return names
}

// A Server offers tools to one client.
type Server struct {
	mcp  *mcp.Server
	app  *engine.Engine
	warn func(error)
}

// New returns a server for the app's folder with the named sets of tools, where
// "all" stands for every set. It gives warn the faults that spoil no answer.
func New(a *engine.Engine, names []string, warn func(error)) (*Server, error) {
	s := &Server{mcp.NewServer(&mcp.Implementation{Name: "router", Version: version.String()}, nil), a, warn}
	s.mcp.AddReceivingMiddleware(acceptSlashes)
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		if name != "all" && !slices.Contains(SetNames(), name) {
			return nil, fmt.Errorf("unknown set of tools %q: choose among %s, or all", name, strings.Join(SetNames(), ", "))
		}
		for _, set := range sets() {
			if name == set.name || name == "all" {
				set.add(s)
			}
		}
	}
	return s, nil
}

// Serve answers a client until it closes its end or ctx ends.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	client := newStdio(out)
	messages, pipe := io.Pipe()
	go func() { pipe.CloseWithError(client.forward(in, pipe)) }()
	if err := s.mcp.Run(ctx, &mcp.IOTransport{Reader: messages, Writer: client}); err != nil {
		return fmt.Errorf("the connection to the MCP client broke: %w", err)
	}
	return nil
}

// acceptSlashes lets hooks/route, as claude-flow writes it, call hooks_route.
func acceptSlashes(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if call, ok := req.(*mcp.CallToolRequest); ok && call.Params != nil {
			call.Params.Name = strings.ReplaceAll(call.Params.Name, "/", "_")
		}
		return next(ctx, method, req)
	}
}

// An effect is what a tool does to the bank.
type effect int

const (
	reads    effect = iota
	writes          // adds to it
	destroys        // may replace or delete
)

// add offers an operation as a tool, in the place of any with that name. The
// schemas come from In and Out: a field is required unless it is omitempty, its
// jsonschema tag describes it, and its enum tag lists its values with commas.
func add[In, Out any](s *Server, name string, does effect, description string, op func(*ops.Handlers, context.Context, In) (Out, error)) {
	tool := &mcp.Tool{
		Name: name, Description: description, InputSchema: schemaOf[In](), OutputSchema: schemaOf[Out](),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: does == reads, DestructiveHint: new(does == destroys), OpenWorldHint: new(false)},
	}
	mcp.AddTool(s.mcp, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (_ *mcp.CallToolResult, out Out, err error) {
		defer func() {
			if v := recover(); v != nil {
				err = fmt.Errorf("%s failed: %v", name, v)
			}
		}()
		// A session outlasts edits to the config and repairs to the bank, so each
		// call starts afresh, as a command would, and nothing stays open between.
		a, err := engine.New(s.app.Dir, s.app.Getenv)
		if err != nil {
			return nil, out, err
		}
		h := ops.ForOperations(a)
		defer func() {
			if err := errors.Join(h.Close(), a.Close()); err != nil {
				s.warn(err)
			}
		}()
		out, err = op(h, ctx, in)
		return nil, out, err
	})
}

func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[reasoningbank.NanoUSD](): {Type: "number"},
	}})
	if err != nil {
		panic(err) // a mistake in a type, which any test of the server finds
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		for value := range strings.FieldsFuncSeq(field.Tag.Get("enum"), func(r rune) bool { return r == ',' }) {
			schema.Properties[name].Enum = append(schema.Properties[name].Enum, value)
		}
	}
	return schema
}
