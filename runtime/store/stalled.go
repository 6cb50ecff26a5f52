package store

import (
	"context"
	"errors"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

var errPassedOver = errors.New("there is nothing to do about it")

// Stalled returns the work that could go on and that nobody is working on, of the query's scope or of all: it was cut off,
// its timer is due, or it was decided in a process that could not go on with it. A call in doubt gets its inquiry instead,
// which for a flow takes a process that has the flow. Work whose request has expired ends.
//
// It runs no tool and asks no model. It is for a host that does not run [Store.Serve], and leaves [Store.Continue] to a person.
func (s *Store) Stalled(ctx context.Context, q Query) (stalled []*Work, _ error) {
	if err := s.endLapsed(ctx, q); err != nil {
		return nil, err
	}
	var ids []string // all are read first, as holding a row moves it to the end of the scan
	for _, rows := range dueOrRunning() {
		for row, err := range s.scan(ctx, table.Work, q.rows(rows)) {
			if err != nil {
				return nil, err
			}
			ids = append(ids, row.Key)
		}
	}
	for _, id := range ids {
		j, err := s.hold(ctx, id, isStalled)
		if errors.Is(err, errPassedOver) || errors.Is(err, ErrNotFound) {
			continue
		} else if err != nil {
			return nil, aboutWork(id, err)
		}
		if work, err := j.survey(ctx); err != nil {
			return nil, err
		} else if work != nil {
			stalled = append(stalled, work)
		}
	}
	return stalled, nil
}

func isStalled(record *workRecord, row *table.Row, held bool) error {
	due := row.At <= now().UnixMicro()
	switch {
	case held || row.State == ended, row.State == string(Paused) && !due:
		return errPassedOver
	case record.Holder == "" && record.Error == "" && !due: // a run that its maker is about to hold
		return errPassedOver
	}
	return nil
}

// A Surveyor is called by [Store.Stalled] with a run that was cut off. It saves the requests about the calls that are in doubt, and runs nothing.
// If the run can then do no more without a decision, it returns a Stop, as a [Worker] does.
type Surveyor Worker

// RegisterSurveyor makes surveyor the one for the runs of that name in this process.
func (r Runs) RegisterSurveyor(name string, surveyor Surveyor) {
	r.store.surveyors.Store(name, surveyor)
}

// survey opens the job's inquiries and lets go of it. It returns the work if that could go on.
func (j *Job) survey(ctx context.Context) (*Work, error) {
	if !j.record.isRun() {
		work, err := j.drive(ctx, nil)
		if err != nil || work.State != Running {
			return nil, err
		}
		return work, nil
	}
	defer j.drop()
	if surveyor, ok := j.store.surveyors.Load(j.record.Name); ok && !j.record.Run.Resting {
		// After a failure the run is only stalled, and Continue says why.
		if stop, err := j.store.forRequester(Worker(surveyor.(Surveyor)))(j.ctx, j); stop != nil && err == nil {
			j.restAt(stop)
		}
	}
	work, err := j.restRun(now())
	if err != nil {
		return nil, aboutWork(j.id, err)
	}
	j.store.announce(ctx, j.fresh)
	if _, due := j.runState(time.Time{}); due > now().UnixMicro() {
		return nil, nil
	}
	return work, nil
}
