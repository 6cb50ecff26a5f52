package generator_test

import (
	"testing"

	"github.com/toolgen-dev/toolgen/generator/internal/scripttest"
)

func TestMain(m *testing.M) { scripttest.Main(m) }

func TestGolden(t *testing.T)     { scripttest.Run(t, "golden") }
func TestMistakes(t *testing.T)   { scripttest.Run(t, "mistakes") }
func TestRegenerate(t *testing.T) { scripttest.Run(t, "regenerate") }
