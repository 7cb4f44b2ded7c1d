package e2e

import (
	"testing"

	"example.com/router/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m, &binary) }
