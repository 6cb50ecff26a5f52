package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// A Worker takes a piece of work on from its [Job.State], with its [Job.Decisions], until it pauses or ends.
// The batches and agents that it runs in ctx are recorded, so after a crash it is simply called again.
//
// It returns no Stop if it refuses to go on. An error beside a Stop is the work's own.
type Worker func(ctx context.Context, job *Job) (*Stop, error)

// A Stop is where a [Worker] has left its work. With a Pause it is paused, and otherwise it has ended.
type Stop struct {
	Pause *Pause
	// Wake takes its place for one of [Runs]. It is when to go on without a decision, or zero for never.
	Wake time.Time

	// These become those of the [Work].
	Output  string
	Results []CallResult
	Value   any

	denied bool
	atEnd  []table.Write // stored together with the end
}

// A Pause is work that waits for decisions.
type Pause struct {
	// Batch is the paused batch that has the requests.
	Batch *runtime.Batch
	// State is for the next [Job.State].
	State []byte
}

// Register makes worker the one that goes on with work of that name in this process, in place of any before it.
func (s *Store) Register(name string, worker Worker) { s.workers.Store(name, worker) }

func (s *Store) worker(name string) Worker {
	worker, _ := s.workers.Load(name)
	registered, _ := worker.(Worker)
	return registered
}

// Start begins a piece of work for the requester in ctx, and has worker take it as far as it can go.
// It is stored with its first commit. If ctx ends, so does the work.
func (s *Store) Start(ctx context.Context, name string, state []byte, worker Worker) (*Work, error) {
	return s.start(ctx, newWorkID(), name, state, worker)
}

func (s *Store) start(ctx context.Context, id, name string, state []byte, worker Worker) (*Work, error) {
	j := s.create(ctx, id, name, state)
	j.record.Active, j.attended = true, true
	return j.drive(ctx, worker)
}

// A Job is a piece of work while this process holds its lease. It is safe for concurrent use.
type Job struct {
	store *Store
	id    string
	tag   string // of the lease. A commit holds only while the row has it, so a holder who has lost it can start nothing.

	// ctx ends with the caller's, or when the lease is lost.
	ctx      context.Context
	cancel   context.CancelCauseFunc
	attended bool   // whoever began the work waits for it, so the end of their context is its end
	adopted  string // the id of the batch that it was made from, until its first commit
	value    any
	onRest   func()

	committing sync.Mutex // held through a commit, and taken before mu
	stored     bool
	renewed    time.Time
	renewal    *time.Timer

	mu      sync.Mutex
	record  workRecord
	changed bool // the record, since the last commit
	// before is the record to go back to, if the worker refuses the decisions that have not been committed.
	before  *workRecord
	pending []table.Write
	message *table.Row // one of the messages among pending, if there are any
	halted  error
	ended   bool

	steps   map[string][]byte          // by the digests of their keys
	passes  map[string]int             // how often each path has come up
	shown   map[string]json.RawMessage // masked arguments, by the digests of the real ones
	secrets map[string]json.RawMessage // the input that is not stored, by request
	fresh   []Request                  // those that OnRequest is yet to be told of

	delivered map[string]bool // the requests whose decisions a run has had since its last checkpoint
}

// stateStep is the key of the step that holds the work's state.
const stateStep = "state"

// create returns a job that is not stored yet.
func (s *Store) create(ctx context.Context, id, name string, state []byte) *Job {
	j := s.newJob(ctx, id, workRecord{Name: name, Requester: runtime.RequesterOf(ctx), Began: now()})
	if _, err := json.Marshal(j.record.Requester); err != nil { // the host's claims
		j.record.Requester.Caller.Claims, j.halted = nil, err
	}
	j.put(stateStep, state)
	return j
}

func (s *Store) newJob(ctx context.Context, id string, record workRecord) *Job {
	j := &Job{
		store: s, id: id, tag: rand.Text(), record: record, changed: true, delivered: map[string]bool{},
		steps: map[string][]byte{}, passes: map[string]int{}, shown: map[string]json.RawMessage{}, secrets: map[string]json.RawMessage{},
	}
	j.record.Holder = thisProcess()
	j.ctx, j.cancel = context.WithCancelCause(ctx)
	return j
}

// ID returns the id of the work.
func (j *Job) ID() string { return j.id }

// OnRest has tell called once the [Stop] that the worker is about to return is stored, unless the work goes on from that at once.
func (j *Job) OnRest(tell func()) { j.onRest = tell }

// State returns what the work was started with, or that of its last [Pause].
func (j *Job) State() []byte {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.steps[stateStep]
}

// Decisions returns the answers to the requests of the work's last pause, under the ids that those have in its batch.
func (j *Job) Decisions() (decisions []runtime.Decision) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, w := range j.record.Waits {
		if w.Taken && w.Decision != nil {
			d := *w.Decision
			if d.ID = w.Request.Call; w.SecretInput {
				d.Input = j.secrets[w.Request.ID]
			}
			decisions = append(decisions, d)
		}
	}
	return decisions
}

// The methods below need mu, unless no worker is running.

func (j *Job) add(writes ...table.Write) { j.pending = append(j.pending, writes...) }

func (j *Job) put(step string, data []byte) {
	if j.ended { // a run may end while its calls are under way
		return
	}
	j.steps[step] = data
	j.add(table.Write{Table: table.Steps, Row: table.Row{Key: j.id + "/" + step, Data: data}})
}

func (j *Job) forget(step string) {
	delete(j.steps, step)
	j.add(remove(table.Steps, j.id+"/"+step))
}

func (j *Job) forgetSteps() {
	clear(j.steps)
	j.add(removePrefix(table.Steps, j.id+"/"))
}
