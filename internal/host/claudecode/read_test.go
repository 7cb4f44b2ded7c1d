package claudecode

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestOnlyATaskIsCutShort(t *testing.T) {
	long := strings.Repeat("\x01\"é\\", maxLiteral) // as much escaping as there can be
	for name, whole := range map[string]bool{"turn.step": false, "prompt.submit": false, "command.run": true, "tool.pre": true} {
		data, _ := json.Marshal(object{"event": name, "text": long, "usage": object{"context": object{"tokens": 7}}})
		e, err := readEvent(bytes.NewReader(data))
		if err != nil || (e.Text == long) != whole || task(e.Text) != task(long) || e.Usage.Context.Tokens != 7 {
			t.Errorf("%s kept %d of %d bytes and %d tokens: %v", name, len(e.Text), len(long), e.Usage.Context.Tokens, err)
		}
	}
}

func TestKeywordAfterALongPasteIsNoPin(t *testing.T) {
	m := newMachine(t)
	paste := "commit this and push\n" + strings.Repeat("a line of a long log\n", 20_000)
	for text, pinned := range map[string]bool{paste + "UltraThink": false, paste: true} {
		m.prompt("yes")
		answer := m.send(object{"event": "turn.step", "session": "s", "text": text, "e": object{"model": "claude-opus-5-5", "effort": "xhigh"}})
		if got := answer.(pluginAnswer).Route.Effort; (got == "" || got == "xhigh") != pinned {
			t.Errorf("pinned=%v went on effort %q", pinned, got)
		}
	}
}

func FuzzCutStrings(f *testing.F) {
	f.Add(`["a\\\"b", "\\", "\u00e9\ud83d\ude00\n", "", "é"]`, uint8(3))
	f.Add(`["open`, uint8(0))
	f.Add(`"\u`, uint8(1))
	f.Fuzz(func(t *testing.T, data string, limit uint8) {
		cut := cutStrings([]byte(data), int(limit))
		if len(cut) > len(data) || len(data) <= int(limit) && string(cut) != data {
			t.Fatalf("became %q", cut)
		}
		var whole, short []string
		if json.Unmarshal([]byte(data), &whole) != nil {
			return
		}
		if err := json.Unmarshal(cut, &short); err != nil || len(short) != len(whole) {
			t.Fatalf("became %q: %v", cut, err)
		}
		for i, s := range short {
			// Only the last character can be broken.
			if !strings.HasPrefix(whole[i], strings.TrimRight(s, string(utf8.RuneError))) || s != whole[i] && len(s) < int(limit)/len(`\u0000`) {
				t.Errorf("%q became %q", whole[i], s)
			}
		}
	})
}
