//go:build integration

package retrieval_test

import (
	"database/sql"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/retrieval"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
)

func TestIntegrationPostgres(t *testing.T) {
	dsn := servertest.PostgresWithVectors(t)
	testStore(t, object{"dsn": dsn})

	owner := must(pgx.Connect(t.Context(), dsn))
	defer owner.Close(t.Context())
	s, args := newSite(t), object{"query": "feline"}
	embedder, _ := s.embedder()
	rag := func(dsn string) *runtime.Tool {
		return s.tool("rag", object{"store": object{"dsn": dsn}, "embedder": embedder, "collection": t.Name() + "/vectors"})
	}
	must(owner.Exec(t.Context(), `CREATE ROLE reader LOGIN PASSWORD 'hunter2'; GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader`))
	s.equal(s.search(rag(strings.Replace(dsn, "//postgres:", "//reader:", 1)), args)[0].Location, "One")

	_ = calltest.Fail(t, rag(strings.Replace(dsn, "hunter2", "hunter3", 1)), args, runtime.MarkPermanent, "refused the login")
	must(owner.Exec(t.Context(), `UPDATE retrieval_version SET version = 2`))
	_ = calltest.Fail(t, rag(dsn), args, "", "a later release")
}

func TestIntegrationOpensVersion1(t *testing.T) {
	s := newSite(t)
	dsn := servertest.PostgresWithVectors(t)
	servertest.LoadPostgres(t, dsn, "testdata/v1.sql")
	s.store["dsn"] = dsn
	checkVersion1(s)
}

func BenchmarkRAGPostgres(b *testing.B) {
	dsn := servertest.PostgresWithVectors(b)
	c := newCorpus(b, retrieval.StoreConfig{DSN: dsn})
	db := must(sql.Open("pgx", dsn+"&hnsw.ef_search=100"))
	defer db.Close()
	must(db.Exec(`ANALYZE`))
	c.compare(b, db,
		`SELECT passage FROM retrieval_words WHERE words @@ websearch_to_tsquery('english', $1)
			ORDER BY ts_rank(words, websearch_to_tsquery('english', $1), 1) DESC LIMIT 5`,
		`SELECT passage FROM retrieval_vectors WHERE space = 1 ORDER BY embedding::halfvec(384) <#> $1::halfvec LIMIT 5`)
}
