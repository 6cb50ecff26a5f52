package driver

// A Log is the steps of a run in brief, for its [Report]. Its zero value is empty.
type Log struct {
	Steps     []Step
	positions map[string]int
}

// Add replaces the step of the same path, or else appends.
func (l *Log) Add(step Step) {
	if i, ok := l.positions[step.Path]; ok {
		l.Steps[i] = step.Brief()
		return
	}
	if l.positions == nil {
		l.positions = map[string]int{}
	}
	l.positions[step.Path] = len(l.Steps)
	l.Steps = append(l.Steps, step.Brief())
}

// Position returns the index of a step that has been added.
func (l *Log) Position(path string) int { return l.positions[path] }
