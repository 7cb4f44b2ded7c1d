package embed_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/router/embed"
)

func likeness(a, b string) (sum float32) {
	u := embed.Builtin{}.Vector(a)
	v := embed.Builtin{}.Vector(b)
	for i := range u {
		sum += u[i] * v[i]
	}
	return sum
}

func ExampleBuiltin() {
	task := "fix the flaky completion test"
	fmt.Println(likeness(task, "repair the intermittent completions spec") > 0.7)
	fmt.Println(likeness(task, "fix typo in README") < 0.3)
	// Output:
	// true
	// true
}

func TestBuiltinRanksParaphrasesFirst(t *testing.T) {
	pairs := [][2]string{
		{"fix the flaky completion test", "the completion tests fail intermittently, please repair them"},
		{"add pagination to the users endpoint", "paginate the /users API route"},
		{"migrate the billing service to gRPC", "port our billing service over to grpc"},
		{"fix typo in README", "correct a spelling mistake in the readme"},
		{"speed up the image thumbnail generation", "generating thumbnails for pictures is slow"},
		{"refactor parseConfigFile", "restructure parse_config_file"},
		{"update src/auth/session.go to expire tokens", "make session tokens expire in the auth package"},
		{"fix the race condition in the connection pool", "resolve a data race in connection pooling"},
		{"implement retry with exponential backoff for webhooks", "webhook delivery should retry and back off exponentially"},
		{"write a databse migration for the invoices table", "create the invoice table's db migration"},
		{"corrige l'échec du déploiement en préproduction", "le deploiement en preproduction echoue"},
		{"修复登录页面的超时问题", "登录页面超时了，请修复"},
		{"数据库索引需要优化", "优化一下数据库的索引"},
		{"исправь утечку памяти в планировщике", "в планировщике утечка памяти"},
		{"検索結果のキャッシュを追加して", "検索結果をキャッシュする"},
	}
	var near, far []float32
	for i, p := range pairs {
		own := likeness(p[0], p[1])
		near = append(near, own)
		for j, q := range pairs {
			if i == j {
				continue
			}
			other := likeness(p[0], q[1])
			far = append(far, other)
			if other > own-0.15 {
				t.Errorf("%q: its paraphrase scores %.2f, and %q %.2f", p[0], own, q[1], other)
			}
		}
	}
	slices.Sort(near)
	slices.Sort(far)
	t.Logf("paraphrases %.2f; unrelated: median %.2f, top %.2f", near, far[len(far)/2], far[len(far)-8:])
}

func TestBuiltinFoldsCaseAndAccents(t *testing.T) {
	if got := likeness("Vérifie l’ÉTAT du cœur", "verifie l'etat du coeur"); got < 0.999 {
		t.Errorf("likeness = %v, want 1", got)
	}
}

func TestBuiltinDampsRepeats(t *testing.T) {
	const task = "the scheduler leaks goroutines during shutdown"
	if got := likeness(task, task+strings.Repeat(" warning", 100)); got < 0.3 {
		t.Errorf("likeness = %v: one repeated word drowns the task", got)
	}
}

func BenchmarkBuiltin(b *testing.B) {
	for b.Loop() {
		embed.Builtin{}.Vector("why does the login test in auth/session_test.go flake when it runs on CI?")
	}
}
