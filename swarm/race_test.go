package swarm_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/router/internal/testenv"
	"example.com/router/store"
	"example.com/router/swarm"
)

const (
	racers = 16
	rounds = 10
)

// TestMain lets the test binary stand in for a racing process.
func TestMain(m *testing.M) {
	if name := os.Getenv("SWARM_RACER"); name != "" {
		race(name, os.Getenv("SWARM_DIR"))
		return
	}
	m.Run()
}

// race contends for everything, and prints a line for each thing that it won.
func race(name, dir string) {
	ctx := context.Background()
	db := must(store.Open(ctx, dir))
	defer db.Close()
	s := swarm.New(db, "api", time.Now)
	me, shared := must(s.As(name, "")), must(s.As("shared", ""))
	won := func(what string, err error) {
		if err == nil {
			fmt.Println(what)
		} else if !errors.Is(err, swarm.ErrRefused) {
			panic(err)
		}
	}
	vote := must(s.Consensuses(ctx))[0].ID
	handoffs, tasks := must(s.Handoffs(ctx, "")), must(s.Tasks(ctx, ""))
	fmt.Println("ready")
	must(io.ReadAll(os.Stdin)) // closing it is the starting gun

	for i := range rounds {
		must(me.Send(ctx, swarm.Message{To: "shared", Content: fmt.Sprint("direct ", name, " ", i), Type: swarm.TypeQuery}))
		for _, m := range must(shared.Receive(ctx, swarm.Filter{Limit: 2, Type: swarm.TypeQuery})) {
			fmt.Println(m.Content)
		}
		won("vote "+name, errOf(me.Vote(ctx, vote, "yes")))
		won("vote shared", errOf(shared.Vote(ctx, vote, "no")))
		won(handoffs[i].ID, errOf(shared.Accept(ctx, handoffs[i].ID)))
		won("stolen", errOf(me.Accept(ctx, handoffs[i].ID)))
		won(tasks[i].ID, errOf(me.Accept(ctx, tasks[i].ID)))
		for _, reader := range []*swarm.Member{me, shared} {
			for _, m := range must(reader.Receive(ctx, swarm.Filter{Limit: 1, Type: swarm.TypeContext})) {
				fmt.Println(m.Content, "to", reader.Name())
			}
		}
	}
}

func TestSixteenProcessesRacing(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	w.now = time.Now()
	lead := w.as("lead") // live and silent, so the vote stays open
	vote := must(lead.Propose(ctx, "ship?", []string{"yes", "no"}, time.Hour)).ID
	names := make([]string, racers)
	want := map[string]int{"vote shared": 1}
	for r := range names {
		names[r] = fmt.Sprint("racer-", r)
		want["vote "+names[r]] = 1
	}
	for i := range rounds {
		want[must(lead.Hand(ctx, swarm.Handoff{To: "shared", Description: "work"})).ID] = 1
		want[must(lead.Hand(ctx, swarm.Handoff{To: swarm.Everyone, Description: "work"})).ID] = 1
		w.send("lead", swarm.Everyone, fmt.Sprint("news ", i))
		want[fmt.Sprint("news ", i, " to shared")] = 1
		for _, name := range names {
			want[fmt.Sprint("direct ", name, " ", i)] = 1
			want[fmt.Sprint("news ", i, " to ", name)] = 1
		}
	}

	var cmds []*exec.Cmd
	var guns []io.Closer
	var outputs []io.Reader
	for _, name := range names {
		cmd := exec.CommandContext(ctx, os.Args[0])
		cmd.Env, cmd.Stderr = append(os.Environ(), "SWARM_RACER="+name, "SWARM_DIR="+w.db.Dir()), os.Stderr
		gun, out := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
		testenv.Equal(t, "start", cmd.Start(), nil)
		must(io.ReadFull(out, make([]byte, len("ready\n"))))
		cmds, guns, outputs = append(cmds, cmd), append(guns, gun), append(outputs, out)
	}
	for _, gun := range guns {
		gun.Close()
	}
	got := map[string]int{}
	for i, cmd := range cmds {
		for line := range strings.Lines(string(must(io.ReadAll(outputs[i])))) {
			got[strings.TrimSpace(line)]++
		}
		if err := cmd.Wait(); err != nil {
			t.Errorf("%s: %v", names[i], err)
		}
	}
	testenv.Equal(t, "wins", got, want)
	testenv.Equal(t, "votes", must(w.Consensus(ctx, vote)).Votes, map[string]int{"yes": racers, "no": 1})
}

// Whatever is sent and read in whatever order, the swarm behaves as one plain
// list of unread messages for each agent.
func TestMailboxesMatchAModel(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	names := []string{"a", "b", "c"}
	ranks := map[swarm.Priority]int{swarm.Low: 3, swarm.Normal: 2, swarm.High: 1, swarm.Critical: 0}
	run := 0
	testenv.Property(t, func(rt *rapid.T) {
		run++
		s := w.project(fmt.Sprint(run))
		unread := map[string][]swarm.Message{}
		for range 12 {
			name := rapid.SampledFrom(names).Draw(rt, "agent")
			if rapid.Bool().Draw(rt, "sends") {
				m := must(must(s.As(name, "")).Send(ctx, swarm.Message{
					To:       rapid.SampledFrom(append(names, swarm.Everyone)).Draw(rt, "to"),
					Priority: rapid.SampledFrom(slices.Sorted(maps.Keys(ranks))).Draw(rt, "priority"),
					Content:  "hello",
				}))
				for _, reader := range names {
					if m.To == reader || m.To == swarm.Everyone && reader != name {
						unread[reader] = append(unread[reader], m)
					}
				}
				continue
			}
			limit := rapid.IntRange(1, 3).Draw(rt, "limit")
			slices.SortStableFunc(unread[name], func(a, b swarm.Message) int { return ranks[a.Priority] - ranks[b.Priority] })
			want := unread[name][:min(limit, len(unread[name]))]
			unread[name] = unread[name][len(want):]
			if got := must(must(s.As(name, "")).Receive(ctx, swarm.Filter{Limit: limit})); !slices.Equal(got, want) {
				rt.Fatalf("%s received %v, want %v", name, got, want)
			}
		}
	})
}
