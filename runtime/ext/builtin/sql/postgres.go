package sql

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/postgres"
)

type postgresServer struct{ config *pgconn.Config }

func newPostgres(dsn string) (engine, error) {
	config, err := postgres.Parse(dsn)
	if err != nil {
		return nil, err
	}
	return postgresServer{&config.Config}, nil
}

func (postgresServer) catalog() catalog {
	const relations = `FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE relkind IN ('r', 'p', 'f', 'v', 'm')`
	// The name may be as listed, or bare, or in any case if it needs no quotes.
	const named = `(SELECT c.oid ` + relations + ` AND ($1 IN (c.oid::regclass::text, nspname || '.' || relname)
		OR lower($1) = c.oid::regclass::text OR $1 = relname AND pg_table_is_visible(c.oid)) ORDER BY $1 = c.oid::regclass::text DESC, $1 = relname DESC LIMIT 1)`
	return catalog{
		dialect: Postgres,
		tables: `SELECT json_build_object('name', c.oid::regclass, 'type', CASE WHEN relkind IN ('v', 'm') THEN 'view' ELSE 'table' END) ` + relations + `
			AND nspname !~ '^pg_|^information_schema$' AND NOT relispartition
			AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT') ORDER BY c.oid::regclass::text`,
		columns: `SELECT json_build_object('name', attname, 'type', format_type(atttypid, atttypmod), 'nullable', NOT attnotnull,
				'default', pg_get_expr(adbin, adrelid), 'comment', col_description(attrelid, attnum),
				'primary_key', EXISTS (SELECT FROM pg_constraint WHERE conrelid = attrelid AND contype = 'p' AND attnum = ANY (conkey)),
				'references', (SELECT format('%s(%I)', confrelid::regclass, far.attname) FROM pg_constraint
					JOIN pg_attribute far ON far.attrelid = confrelid AND far.attnum = confkey[array_position(conkey, a.attnum)]
					WHERE conrelid = a.attrelid AND contype = 'f' LIMIT 1))
			FROM pg_attribute a LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
			WHERE attrelid = ` + named + ` AND attnum > 0 AND NOT attisdropped ORDER BY attnum`,
		indexes: `SELECT to_json(pg_get_indexdef(indexrelid)) FROM pg_index WHERE indrelid = ` + named + ` ORDER BY indexrelid::regclass::text`,
	}
}

// query ends by hanging up, which rolls back, and drops whatever the statement did to its session.
func (s postgresServer) query(ctx context.Context, r request, visit func([]any) bool) (columns []string, err error) {
	conn, err := pgconn.ConnectConfig(ctx, s.config.Copy())
	if err != nil {
		return nil, postgres.Explain(err)
	}
	defer conn.Close(ctx)
	defer func() { err = explainPostgres(err) }()
	conn.Frontend().SetMaxBodyLen(maxReadBytes)

	// The server's own limit is for when this process dies, and cannot cancel.
	deadline, _ := ctx.Deadline()
	begin := fmt.Sprint("BEGIN READ ONLY; SET LOCAL statement_timeout = ", (time.Until(deadline) + time.Second).Milliseconds())
	if err := conn.Exec(ctx, begin).Close(); err != nil {
		return nil, err
	}
	// The server prepares one statement only. Those with no columns include COPY and DO, which a read-only transaction allows.
	prepared, err := conn.Prepare(ctx, "", r.statement, nil)
	if err != nil {
		return nil, err
	}
	if len(prepared.Fields) == 0 {
		return nil, errReadOnly
	}
	if len(prepared.ParamOIDs) != len(r.params) {
		return nil, runtime.Hint(fmt.Errorf("the query takes %d params, as $1, $2 and so on, but %d came", len(prepared.ParamOIDs), len(r.params)))
	}
	for _, field := range prepared.Fields {
		columns = append(columns, field.Name)
	}
	args := make([][]byte, len(r.params))
	for i, param := range r.params {
		args[i] = paramText(param)
	}
	rows := conn.ExecPrepared(ctx, "", args, nil, nil)
	for rows.NextRow() {
		row := make([]any, len(columns))
		for i, text := range rows.Values() {
			row[i] = postgresValue(prepared.Fields[i].DataTypeOID, text)
		}
		if !visit(row) {
			_ = conn.CancelRequest(ctx) // at worst the server works on until it finds nobody there
			return columns, nil
		}
	}
	_, err = rows.Close()
	return columns, err
}

func postgresValue(oid uint32, text []byte) any {
	if text == nil {
		return nil
	}
	switch oid {
	case pgtype.BoolOID:
		return string(text) == "t"
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.Float4OID, pgtype.Float8OID, pgtype.NumericOID:
		if json.Valid(text) { // NaN and Infinity are not
			return json.Number(text)
		}
	case pgtype.JSONOID, pgtype.JSONBOID:
		return json.RawMessage(string(text))
	}
	return string(text)
}

func explainPostgres(err error) error {
	if _, ok := errors.AsType[*pgproto3.ExceededMaxBodyLenErr](err); ok {
		return runtime.Hint(fmt.Errorf("a row has more than %d MiB; select parts of its values, as with left()", maxReadBytes>>20))
	}
	cause, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok:
	case cause.Code == "25006":
		return fmt.Errorf("%w (%w)", errReadOnly, err)
	case strings.Contains("0A 21 22 3F 42", cause.Code[:2]): // the classes of mistakes in a statement or its data
		advice := cmp.Or(cause.Hint, "the dialect is PostgreSQL, with params as $1, and sql_list_tables and sql_describe give the names")
		return runtime.Hint(fmt.Errorf("%w; %s", err, advice))
	}
	return postgres.Explain(err)
}
