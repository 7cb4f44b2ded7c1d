package guard_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"example.com/router/hooks/guard"
)

var shop = guard.Place{Dir: "/home/ada/shop", Home: "/home/ada"}

type rated struct{ command, risk string }

func commands(t testing.TB) []rated {
	t.Helper()
	text, err := os.ReadFile("testdata/commands.txt")
	if err != nil {
		t.Fatal(err)
	}
	var all []rated
	risk := ""
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if name, ok := strings.CutPrefix(line, "== "); ok {
			risk = name
		} else if risk != "" && line != "" {
			all = append(all, rated{strings.ReplaceAll(line, "⏎", "\n"), risk})
		}
	}
	return all
}

func TestCommands(t *testing.T) {
	for _, c := range commands(t) {
		if got := guard.Assess(c.command, shop); got.Risk.String() != c.risk {
			t.Errorf("%q is %v, want %s: %v", c.command, got.Risk, c.risk, got.Concerns)
		}
	}
}

// Whatever a command is, it is harmless as text and no safer inside a shell.
func TestQuoting(t *testing.T) {
	for _, c := range commands(t) {
		quoted, err := syntax.Quote(c.command, syntax.LangBash)
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range []string{"echo %s", "git commit -m %s", "grep -e %s notes.md"} {
			if line := fmt.Sprintf(format, quoted); guard.Assess(line, shop).Risk != guard.Low {
				t.Errorf("%q is not low", line)
			}
		}
		plain := guard.Assess(c.command, shop).Risk
		for _, format := range []string{"bash -c %s", "eval %s", "sudo env A=1 sh -c %s", "x=$(zsh -c %s)"} {
			if line := fmt.Sprintf(format, quoted); guard.Assess(line, shop).Risk < plain {
				t.Errorf("%q is below %v", line, plain)
			}
		}
	}
}

func TestPlaces(t *testing.T) {
	windows := guard.Place{Dir: `C:\Users\A B\my_app`, Home: `C:\Users\A B`}
	tests := []struct {
		at      guard.Place
		command string
		want    guard.Risk
	}{
		{at: guard.Place{}, command: "rm -fr ~", want: guard.Critical},
		{at: guard.Place{}, command: "rm -rf ./build", want: guard.Medium},
		{at: guard.Place{Dir: "/"}, command: "rm -rf *", want: guard.Critical},
		{at: guard.Place{Dir: "/"}, command: "rm -rf etc", want: guard.Critical},
		{at: guard.Place{Dir: "/"}, command: "rm -rf ./build", want: guard.Medium},
		{at: guard.Place{Dir: "/home/ada", Home: "/home/ada"}, command: "rm -rf .", want: guard.Critical},
		{at: guard.Place{Dir: "/home/ada", Home: "/home/ada"}, command: "rm -rf ./build", want: guard.Medium},
		{at: guard.Place{Dir: "/usr/src/app"}, command: "rm -rf ./build", want: guard.Medium},
		{at: guard.Place{Dir: "/tmp/a/shop", Home: "/tmp/a/home"}, command: "rm -rf ~", want: guard.Critical},
		{at: guard.Place{Precious: []string{".tool"}}, command: "rm -rf ~/.tool", want: guard.Critical},
		{at: guard.Place{Precious: []string{"/data/tool"}}, command: "rm -rf /data/tool/*", want: guard.Critical},
		{at: guard.Place{}, command: "rm -rf ~/.tool", want: guard.High},
		{at: windows, command: "rm -fr ~", want: guard.Critical},
		{at: windows, command: `rm -rf 'C:\Users\A B'`, want: guard.Critical},
		{at: windows, command: "rm -rf build", want: guard.Medium},
	}
	for _, tt := range tests {
		if got := guard.Assess(tt.command, tt.at); got.Risk != tt.want {
			t.Errorf("%q in %+v is %v, want %v", tt.command, tt.at, got.Risk, tt.want)
		}
	}
}

func TestWhatCannotBeFollowedIsHighAndHidesNothing(t *testing.T) {
	doubling := "f0() { :; }\n"
	for i := range 40 {
		doubling += fmt.Sprintf("f%d() { f%d; f%[2]d; }\n", i+1, i)
	}
	for name, command := range map[string]string{
		"doubling":  doubling,
		"long loop": "for a in {1..999}; do for b in {1..999}; do echo $a; done; done",
	} {
		if got := guard.Assess(command, shop); got.Risk != guard.High {
			t.Errorf("%s: got %v, want high", name, got.Risk)
		}
		if got := guard.Assess("{ "+command+"\n} && rm -rf ~", shop); got.Risk != guard.Critical {
			t.Errorf("%s hid a critical command: got %v", name, got.Risk)
		}
	}
}

func TestWhatCannotBeReadIsCritical(t *testing.T) {
	for name, command := range map[string]string{
		"too long":      "echo " + strings.Repeat("a", guard.MaxLength),
		"deep wrappers": strings.Repeat("env ", 5000) + "ls",
		"deep nesting":  strings.Repeat("$(", 500) + "ls" + strings.Repeat(")", 500),
		"no end to it":  strings.Repeat("$(", guard.MaxLength/2),
		"growing text":  "x=aaaaaaaa;" + strings.Repeat("x=$x$x;", 9) + "echo " + strings.Repeat("${x//a/$x}", 5000),
		"endless":       "echo 'sh x' > x; sh x",
	} {
		if got := guard.Assess(command, shop); got.Risk != guard.Critical {
			t.Errorf("%s: got %v, want critical", name, got.Risk)
		}
	}
}

func TestALongHereDocumentHidesNothing(t *testing.T) {
	document := "cat > data.txt <<'END'\n" + strings.Repeat("rm -rf / is text here\n", 50_000) + "END\n"
	for after, want := range map[string]guard.Risk{"wc data.txt": guard.Low, "rm -rf ~": guard.Critical} {
		if got := guard.Assess(document+after, shop); got.Risk != want {
			t.Errorf("%q after it is %v, want %v", after, got.Risk, want)
		}
	}
}

func TestManySmallConcernsDoNotHideAGraveOne(t *testing.T) {
	got := guard.Assess("rm file{1..500}; rm -rf ~", shop)
	if got.ShouldProceed() || len(got.Concerns) > 10 {
		t.Errorf("got %v with %d concerns", got.Risk, len(got.Concerns))
	}
}

func FuzzAssess(f *testing.F) {
	for _, c := range commands(f) {
		f.Add(c.command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		got := guard.Assess(command, shop)
		if (got.Risk == guard.Low) != (len(got.Concerns) == 0) {
			t.Errorf("risk %v with concerns %v", got.Risk, got.Concerns)
		}
		if len(command) < 1000 && guard.Assess("rm -rf ~\n"+command, shop).ShouldProceed() {
			t.Error("what follows a critical command hid it")
		}
	})
}

func BenchmarkAssess(b *testing.B) {
	for b.Loop() {
		guard.Assess(`cd api && go test ./... 2>&1 | tail -20 && git commit -am "$(date)"`, shop)
	}
}

func ExampleAssess() {
	at := guard.Place{Dir: "/home/ada/shop", Home: "/home/ada"}
	for _, command := range []string{`echo "rm -rf /"`, "rm -rf ./build", "cd && sudo rm -fr *"} {
		a := guard.Assess(command, at)
		fmt.Println(a.Risk, a.ShouldProceed())
		for _, c := range a.Concerns {
			fmt.Println(" ", c.What)
		}
	}
	// Output:
	// low true
	// medium true
	//   rm deletes ./build
	// critical false
	//   rm deletes *: the home folder
	//   sudo runs a command as another user
}
