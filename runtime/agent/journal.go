package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
)

// This file records a run's turns in a store's journal, and reads them back when the run is done again after a crash.

// recorded returns what the journal has under name for this turn, or else adds what produce gives to the next commit.
func recorded[T any](l *loop, name string, produce func() (T, error)) (value T, err error) {
	if l.place == nil {
		return produce()
	}
	key := l.place.Next(l.turnPlace().Path + ":" + name)
	if data := l.place.Recall(key); data != nil {
		if err := json.Unmarshal(data, &value); err != nil {
			l.place.Halt(fmt.Errorf("the record of turn %d is damaged: %w", l.run.turns, err))
		}
		return value, l.halted()
	}
	if value, err = produce(); err != nil {
		return value, err
	}
	data, err := json.Marshal(value)
	if err == nil {
		l.place.Note(key, data)
	}
	return value, err
}

func (l *loop) turnPlace() *journal.Place { return l.place.Below(strconv.Itoa(l.run.turns)) }

// halted returns why a stored run is left for another try, or nil.
func (l *loop) halted() error {
	if l.place == nil {
		return nil
	}
	return cmp.Or(l.place.Halted(), l.step.over())
}

// checkpoint commits the run as far as it has come.
func (l *loop) checkpoint() error {
	if l.place == nil {
		return nil
	}
	if l.step != nil {
		return l.step.checkpoint()
	}
	if err := l.saveProgress(); err != nil {
		l.place.Halt(err)
	}
	if err := l.halted(); err != nil {
		return err
	}
	return l.place.Commit()
}

// delegate returns the context of an agent that is called as a tool. Its turns and calls are then recorded with its caller's.
func delegate(ctx context.Context) (context.Context, error) {
	call := journal.PlaceOf(ctx)
	if call == nil || call.Key == "" {
		return ctx, nil
	}
	return journal.With(ctx, call.Below("agent")), call.Delegate(call.Key)
}
