// Package mcpserver serves the operations of package ops as MCP tools.
package mcpserver

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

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

// An Opener makes the operations for one call, and a function that closes them and
// all that they opened. A session outlasts edits to the config and repairs to the
// bank, so each call starts afresh, as a command would.
type Opener func() (operations *ops.Operations, done func(), err error)

// A Server offers tools to one client.
type Server struct {
	mcp  *mcp.Server
	open Opener
}

// New returns a server with the named sets of tools, where "all" stands for every set.
func New(open Opener, names []string) (*Server, error) {
	about := &mcp.Implementation{Name: "router", Version: version.String()}
	s := &Server{mcp: mcp.NewServer(about, nil), open: open}
	s.mcp.AddReceivingMiddleware(acceptSlashes)
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		if name != "all" && !slices.Contains(SetNames(), name) {
			choices := strings.Join(SetNames(), ", ")
			return nil, fmt.Errorf("unknown set of tools %q: choose among %s, or all", name, choices)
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

// An operation is a method of [ops.Operations], as a method expression gives it.
type operation[In, Out any] func(*ops.Operations, context.Context, In) (Out, error)

// add offers an operation as a tool, in the place of any with that name. The
// schemas come from In and Out: a field is required unless it is omitempty, its
// jsonschema tag describes it, and its enum tag lists its values with commas.
func add[In, Out any](s *Server, name string, does effect, op operation[In, Out], description string) {
	tool := &mcp.Tool{
		Name:         name,
		Description:  description,
		InputSchema:  schemaOf[In](),
		OutputSchema: schemaOf[Out](),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint:    does == reads,
			DestructiveHint: new(does == destroys),
			OpenWorldHint:   new(false),
		},
	}
	mcp.AddTool(s.mcp, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, Out, error) {
		out, err := op.call(ctx, s.open, in)
		return nil, out, err
	})
}

// call runs the operation once. A panic fails that call, and not the server.
func (op operation[In, Out]) call(ctx context.Context, open Opener, in In) (out Out, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("the tool failed: %v", value)
		}
	}()
	operations, done, err := open()
	if err != nil {
		return out, err
	}
	defer done()
	return op(operations, ctx, in)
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
