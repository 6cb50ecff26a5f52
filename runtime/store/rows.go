package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"

	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// encode is for the store's own records, whose raw JSON has been checked on its way in.
func encode(record any) []byte {
	data, err := json.Marshal(record)
	if err != nil {
		panic(err)
	}
	return data
}

func decode(data []byte, record any) error {
	if err := json.Unmarshal(data, record); err != nil {
		return fmt.Errorf("a row of the store is damaged: %w", err)
	}
	return nil
}

// get returns the record under an id that came from outside, or ErrNotFound.
func get[T any](ctx context.Context, s *Store, name table.Name, id string) (record T, _ *table.Row, _ error) {
	row, err := s.tables.Get(ctx, name, keyPart(id))
	if row == nil {
		return record, nil, cmp.Or(err, ErrNotFound)
	}
	err = decode(row.Data, &record)
	return record, row, err
}

// scan yields all the rows that q selects, and reads them in pages of its Limit. The loop may write meanwhile.
func (s *Store) scan(ctx context.Context, name table.Name, q table.Query) iter.Seq2[table.Row, error] {
	return func(yield func(table.Row, error) bool) {
		q.Limit = cmp.Or(q.Limit, 500)
		for {
			rows, err := s.tables.Scan(ctx, name, q)
			if err != nil {
				yield(table.Row{}, err)
				return
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
			if len(rows) < q.Limit {
				return
			}
			q.After = &rows[len(rows)-1]
		}
	}
}

func remove(name table.Name, key string) table.Write {
	return table.Write{Op: table.Delete, Table: name, Row: table.Row{Key: key}}
}

func removePrefix(name table.Name, prefix string) table.Write {
	return table.Write{Op: table.DeletePrefix, Table: name, Row: table.Row{Key: prefix}}
}
