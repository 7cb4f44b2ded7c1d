package report_test

import (
	"bytes"
	"html"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/internal/testenv"
)

func chromium(t *testing.T, page string, args ...string) string {
	t.Helper()
	home := t.TempDir()
	args = append(args, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--user-data-dir="+home)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	cmd := exec.CommandContext(t.Context(), testenv.Need(t, "chromium"), append(args, "file://"+page)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestPageInChromium(t *testing.T) {
	const hostile = `</td><script>document.title='run'</script><img src=x onerror=alert(1)> & {{.}}`
	var page bytes.Buffer
	r := build(t, turn(hostile, 1, func(t *billed) { t.Route.Model = "<b>model</b>" }))
	path := filepath.Join(t.TempDir(), "report.html")
	if err := r.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, page.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}

	dom := chromium(t, path, "--dump-dom")
	_, cell, _ := strings.Cut(dom, `<td class="task">`)
	if cell, _, _ = strings.Cut(cell, "</td>"); html.UnescapeString(cell) != hostile {
		t.Errorf("the prompt became %q", cell)
	}
	for _, unwanted := range []string{"<script", "<img", "<b>", "<link", "url(", "ZgotmplZ"} {
		if strings.Contains(dom, unwanted) {
			t.Errorf("the page has %s", unwanted)
		}
	}

	for scheme, dark := range map[string]bool{"0": true, "1": false} {
		shot := filepath.Join(t.TempDir(), "page.png")
		chromium(t, path, "--screenshot="+shot, "--blink-settings=preferredColorScheme="+scheme)
		data, err := os.ReadFile(shot)
		must(t, err)
		picture, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		if grey := color.GrayModel.Convert(picture.At(2, 2)).(color.Gray).Y; (grey < 128) != dark {
			t.Errorf("dark=%v has a background of %d", dark, grey)
		}
	}
}
