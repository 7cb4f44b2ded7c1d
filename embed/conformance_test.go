package embed_test

import (
	"testing"

	"example.com/router/embed"
	"example.com/router/embed/embedtest"
)

func TestBuiltinConforms(t *testing.T) { embedtest.Conform(t, embed.Builtin{}) }

func TestBuiltinRetrievesParaphrases(t *testing.T) { embedtest.Paraphrases(t, embed.Builtin{}) }
