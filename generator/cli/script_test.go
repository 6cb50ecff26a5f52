package cli_test

import (
	"testing"

	"github.com/toolgen-dev/toolgen/generator/internal/scripttest"
)

func TestMain(m *testing.M) { scripttest.Main(m) }

func TestCommands(t *testing.T) { scripttest.Run(t, "cli") }
func TestDiff(t *testing.T)     { scripttest.Run(t, "diff") }
