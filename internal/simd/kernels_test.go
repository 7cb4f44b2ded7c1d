//go:build amd64 || arm64

package simd

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/router/internal/testenv"
)

// elements draws n values within ±limit. Some draws are all at one extreme, which
// is where a sum would overflow.
func elements[T int8 | int16](t *rapid.T, n, limit int) []T {
	element := rapid.OneOf(rapid.SampledFrom([]int{-limit, limit}), rapid.IntRange(-limit, limit))
	pattern := rapid.SliceOfN(element, 1, 67).Draw(t, "pattern")
	values := make([]T, n)
	for i := range values {
		values[i] = T(pattern[i%len(pattern)])
	}
	return values
}

func TestKernelsMatchPlainGo(t *testing.T) {
	if !accelerated() {
		testenv.Missing(t, "this processor has no vector kernels")
	}
	testenv.Property(t, func(t *rapid.T) {
		width := Block * rapid.IntRange(1, 64).Draw(t, "blocks")
		skew := rapid.IntRange(0, 3).Draw(t, "skew") // No kernel may need alignment.
		columns := elements[int8](t, skew+tileColumns*width, math.MaxInt8)[skew:]
		a := elements[int8](t, width, math.MaxInt8)
		Prefetch(make([]byte, width))
		if got, want := Dot(a, columns), dotGo(a, columns); got != want {
			t.Errorf("dot = %d, want %d", got, want)
		}

		rows := elements[int16](t, skew+tileRows*width, math.MaxInt16)[skew:]
		var got, want [tileRows * tileColumns]int32
		tile(&got, &rows[0], &columns[0], width)
		tileGo(&want, rows, columns)
		if got != want {
			t.Errorf("tile = %d, want %d", got, want)
		}
	})
}

func TestNEONUnderEmulation(t *testing.T) {
	if runtime.GOARCH == "arm64" {
		TestKernelsMatchPlainGo(t)
		return
	}
	qemu := testenv.Need(t, "qemu-aarch64")
	binary := filepath.Join(t.TempDir(), "simd.test")
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-o", binary)
	build.Env = slices.Concat(os.Environ(), []string{"GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0"})
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("build: %v\n%s", err, out)
	}
	emulated := exec.CommandContext(t.Context(), qemu, binary, "-test.v", "-test.run=TestKernels|TestTimes")
	out, err := emulated.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS: TestKernelsMatchPlainGo") {
		t.Fatalf("%v\n%s", err, out)
	}
}
