package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// Runs is a store as the engine of flows sees it. A host needs none of it.
//
// A run is work that is not done again from its last pause. Its [Worker] stores each step with [Job.Save], and has
// requests open while it moves. It ends through a [Checkpoint], and otherwise returns a [Stop] that says when to wake it.
type Runs struct{ store *Store }

// Runs returns the store's runs.
func (s *Store) Runs() Runs { return Runs{s} }

// A runRecord is what a run has beside its workRecord. Other work has no Head.
type runRecord struct {
	ID   string          `json:"id"`
	Head json.RawMessage `json:"head"`
	// Within is the work that has called the run as a tool. That work has its requests, and goes on with it.
	Within string `json:"within,omitempty"`
	// Resting says that nothing can move before a decision, or before the time Wake if that is not zero.
	Resting   bool  `json:"resting,omitempty"`
	Wake      int64 `json:"wake,omitempty"`
	Retryable bool  `json:"retryable,omitempty"`
	Doubts    int   `json:"doubts,omitempty"` // how many calls of its sections have been asked about
	// Lifetime is how long each of its requests waits, or zero for ever.
	Lifetime time.Duration `json:"lifetime,omitempty"`
}

func (r *workRecord) isRun() bool { return r.Run.Head != nil }

// A Plan is a run that is yet to be stored.
type Plan struct {
	// Work is the id of its work, of letters and digits. Run and Head become those of the [Work].
	Work, Name, Run string
	Head            json.RawMessage
	// Within is as for [Runs.Hold].
	Within string
	// Lifetime is how long each of its requests waits, or zero for ever. An inquiry does not expire.
	Lifetime time.Duration
	First    Checkpoint
}

// Enclosing returns the id of the work that ctx is part of, or "".
func Enclosing(ctx context.Context) string {
	if place := journal.PlaceOf(ctx); place != nil {
		return place.Work()
	}
	return ""
}

// Create stores a run for the requester in ctx, unless there is work with its id, and returns the work that is stored.
// If nobody holds it within a lease, it is due.
func (r Runs) Create(ctx context.Context, p Plan) (*Work, error) {
	j := r.store.newJob(ctx, p.Work, workRecord{
		Name: p.Name, Requester: runtime.RequesterOf(ctx), Began: now(),
		Run: runRecord{ID: p.Run, Head: p.Head, Within: p.Within, Lifetime: p.Lifetime},
	})
	defer j.drop()
	if _, err := json.Marshal(j.record); err != nil { // the host's claims, or the head
		return nil, err
	}
	if j.stage(p.First); len(j.record.Waits) > 0 { // it is paused, and only its worker can tell whether more could move
		j.record.Run.Resting, j.record.Run.Wake = true, now().UnixMicro()
	}
	switch work, err := j.restRun(now().Add(r.store.config.Lease)); {
	case errors.Is(err, ErrDecided): // its id is taken
		return r.store.Work(ctx, p.Work)
	default:
		return work, err
	}
}

// Hold has worker take a run on, unless that has ended. If it is being worked on, the error is [ErrHeld].
//
// Within is the work that is calling the run as a tool, or "". The run's requests are then left for that work to list,
// [Store.Recover] leaves the run alone, and Hold waits for the lease, which may outlast that of a caller who has died.
func (r Runs) Hold(ctx context.Context, id, within string, worker Worker) (*Work, error) {
	j, err := r.store.hold(ctx, id, func(record *workRecord, row *table.Row, held bool) error {
		return free(record, row, held && within == "")
	})
	if errors.Is(err, errEnded) {
		return r.store.Work(ctx, id)
	} else if err != nil {
		return nil, err
	}
	if j.expire() {
		return j.drive(ctx, nil)
	}
	j.keepBefore()
	j.attended, j.changed, j.record.Run.Within = true, within != j.record.Run.Within, within
	work, err := j.driveRun(ctx, worker)
	if outer := journal.PlaceOf(ctx); outer != nil && within != "" {
		for _, w := range j.record.Waits {
			outer.Show(w.Request.Tool, w.args(), w.Request.Args)
		}
		if err != nil && j.before == nil && ctx.Err() == nil { // or the caller would take a run that can go on for failed
			outer.Halt(err)
		}
	}
	return work, err
}

// keepBefore notes the record to go back to if the worker refuses to go on.
func (j *Job) keepBefore() {
	if j.before == nil {
		j.before = new(j.record)
		j.before.Waits = append([]wait(nil), j.record.Waits...)
	}
}

// driveRun is drive for a run.
func (j *Job) driveRun(ctx context.Context, worker Worker) (*Work, error) {
	defer j.drop()
	if worker == nil {
		return j.restRun(now())
	}
	j.keepBefore()
	j.askForSecrets()
	stop, err := worker(journal.With(j.ctx, nil), j)
	if stop == nil {
		return nil, j.leaveRun(err)
	}
	j.value, j.before = stop.Value, nil
	if !j.ended {
		j.restAt(stop)
		if _, err := j.restRun(now()); err != nil {
			return nil, j.leaveRun(err)
		}
	}
	j.store.announce(ctx, j.fresh)
	work := j.record.view(new(j.row(j.runState(now()))))
	work.Value = j.value
	return work, nil
}

func (j *Job) restAt(stop *Stop) {
	j.record.Error, j.record.Run.Resting, j.record.Run.Wake = "", true, 0
	if !stop.Wake.IsZero() {
		j.record.Run.Wake = stop.Wake.UnixMicro() + 1
	}
}

// leaveRun lets go of a run that its worker has refused, or has not brought to rest.
func (j *Job) leaveRun(cause error) error {
	retry, refused := now(), j.before != nil
	if refused {
		j.record, j.pending = *j.before, nil
	}
	if j.ctx.Err() == nil {
		retry = retry.Add(2 * j.store.config.Lease)
		if !refused || !j.attended {
			j.record.Error = runtime.MaskCredentials(cause.Error())
		}
	}
	if j.ended {
		j.giveUpLease()
	} else if _, err := j.restRun(retry); err != nil {
		j.giveUpLease()
	}
	if refused || j.attended {
		return cause
	}
	return j.interrupted(cause)
}

// giveUpLease leaves a run as it was last stored. If that fails too, the lease runs out.
func (j *Job) giveUpLease() {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(j.ctx), j.store.config.Lease)
	defer cancel()
	if record, row, err := get[workRecord](ctx, j.store, table.Work, j.id); err == nil {
		record.Holder = ""
		row.Data, row.Tag = encode(record), rand.Text()
		_ = j.store.tables.Commit(ctx, table.Write{Op: table.Replace, Table: table.Work, Row: *row, IfTag: j.tag})
	}
}

// restRun releases a run, which is not due before earliest.
func (j *Job) restRun(earliest time.Time) (*Work, error) {
	state, due := j.runState(earliest)
	if err := j.release(state, due); err != nil {
		return nil, err
	}
	return j.record.view(new(j.row(state, due))), nil
}

// runState gives a sleeping run the row of a paused one, which is not read before it is due.
func (j *Job) runState(earliest time.Time) (state string, due int64) {
	switch run := j.record.Run; {
	case j.ended:
		return ended, now().UnixMicro()
	case run.Within != "":
		return string(Paused), never
	case !run.Resting || j.record.hasDecisions():
		return string(Running), earliest.UnixMicro()
	case run.Wake != 0:
		return string(Paused), min(max(run.Wake, earliest.UnixMicro()), j.record.firstExpiry())
	}
	return string(Paused), j.record.firstExpiry()
}

// Reopen takes back the end of a run that is Retryable, and reports whether it was.
func (r Runs) Reopen(ctx context.Context, id string) (reopened bool, _ error) {
	err := r.store.commitPlan(ctx, func() ([]table.Write, error) {
		record, row, err := get[workRecord](ctx, r.store, table.Work, id)
		if reopened = err == nil && record.Run.Retryable; !reopened {
			return nil, err
		}
		j := &Job{store: r.store, id: id, tag: rand.Text(), record: record}
		j.record.Error, j.record.Denied, j.record.Run.Retryable, j.record.Run.Resting = "", false, false, false
		return []table.Write{{Op: table.Replace, Table: table.Work, Row: j.row(j.runState(now().Add(r.store.config.Lease))), IfTag: row.Tag}}, nil
	})
	return reopened, err
}

// Entries returns what a run has saved under the keys that begin with prefix.
func (r Runs) Entries(ctx context.Context, id, prefix string) (map[string][]byte, error) {
	entries, own := map[string][]byte{}, keyPart(id)+"/"+entryPrefix
	for row, err := range r.store.scan(ctx, table.Steps, table.Query{Prefix: own + prefix}) {
		if err != nil {
			return nil, err
		}
		entries[strings.TrimPrefix(row.Key, own)] = row.Data
	}
	return entries, nil
}
