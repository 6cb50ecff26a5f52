package store

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

func markKey(id, name string) string { return keyPart(id) + "/mark-" + digest(name) }

// Mark leaves word on a run for every process, whoever holds it. The mark lasts until it is removed, or this process dies.
func (r Runs) Mark(ctx context.Context, id, name string) (remove func(), _ error) {
	ctx, lease := context.WithoutCancel(ctx), r.store.config.Lease
	row := table.Row{Key: markKey(id, name), Tag: rand.Text(), Data: []byte(thisProcess())}
	write := func(op table.Op) error {
		ctx, cancel := context.WithTimeout(ctx, commitPatience)
		defer cancel()
		row.At = now().Add(lease).UnixMicro()
		return r.store.tables.Commit(ctx, table.Write{Op: op, Table: table.Steps, Row: row, IfTag: row.Tag})
	}
	if err := write(table.Put); err != nil {
		return nil, err
	}
	var renewing sync.WaitGroup
	removed := make(chan struct{})
	renewing.Go(func() { // if a write fails, the mark only runs out
		for ticks := time.Tick(lease / 3); ; {
			select {
			case <-ticks:
				_ = write(table.Touch)
			case <-removed:
				_ = write(table.DeleteIf)
				return
			}
		}
	})
	return func() { close(removed); renewing.Wait() }, nil
}

// Marked reports whether a run has the mark.
func (r Runs) Marked(ctx context.Context, id, name string) (bool, error) {
	row, err := r.store.tables.Get(ctx, table.Steps, markKey(id, name))
	return row != nil && isHeld(&workRecord{Holder: string(row.Data)}, row), err
}
