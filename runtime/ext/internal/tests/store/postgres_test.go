//go:build integration

package storetest

import (
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func TestIntegrationPostgres(t *testing.T) {
	empty := servertest.PostgresSchemas(t)
	runSuite(t, func(t *testing.T) *store.Store { return openStore(t, "pgx", empty(t)) })
}

func TestIntegrationKills(t *testing.T) { runTrials(t, "pgx", servertest.PostgresSchemas(t)) }
