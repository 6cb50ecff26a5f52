package flow

import (
	"fmt"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/expression"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/shape"
)

type branch struct {
	cases []Case
	tests []*expression.Expression // nil for the case that always holds
}

func (b BranchNode) compile(c *checker, n *node) action {
	n.silent, n.output = true, shape.Of(shape.String)
	if len(b.Cases) == 0 {
		c.errorf(n.at+".branch", "want at least one case")
	}
	made := branch{cases: append([]Case(nil), b.Cases...), tests: make([]*expression.Expression, len(b.Cases))}
	for i, choice := range b.Cases {
		at := fmt.Sprintf("%s.branch[%d]", n.at, i)
		if choice.When != "" {
			made.tests[i] = c.expression(at+".when", choice.When, c.scope(n.place), shape.Of(shape.Boolean))
		} else if i < len(b.Cases)-1 {
			c.errorf(at, "a case with no condition always holds, so it must be the last")
		}
	}
	return made
}

func (b branch) start(v *visit) {
	for i, test := range b.tests {
		if chosen, err := holds(test, v); test == nil || chosen || err != nil {
			v.give(b.cases[i].To, err)
			return
		}
	}
	v.give(nil, nil)
}

// holds takes nil for false, as it is what an optional flag that was left out gives.
func holds(test *expression.Expression, from source) (bool, error) {
	if test == nil {
		return false, nil
	}
	value, err := evaluate(test, from)
	truth, ok := value.(bool)
	if !ok && value != nil {
		return false, fmt.Errorf("%s: want a boolean, got %s", test.Source, expression.Kind(value))
	}
	return truth, err
}

type forEach struct {
	items    *expression.Expression
	parallel int
}

func (e ForEachNode) compile(c *checker, n *node) action {
	if e.Parallel < 0 {
		c.errorf(n.at+".parallel", "want at least 1, got %d", e.Parallel)
	}
	items := c.expression(n.at+".foreach", e.Items, c.scope(n.place), shape.ListOf(nil))
	n.item = items.Shape.Item()
	c.compile(n.inner, contract{})
	n.output = shape.ListOf(n.inner.output)
	return forEach{items, max(e.Parallel, 1)}
}

func (e forEach) start(v *visit) {
	value, err := evaluate(e.items, v)
	items, ok := value.([]any)
	if !ok && value != nil {
		err = fmt.Errorf("%s: want a list, got %s", e.items.Source, expression.Kind(value))
	}
	outputs, begun, ended := make([]any, len(items)), 0, 0
	if err != nil || len(items) == 0 {
		v.give(outputs, err)
		return
	}
	var next func()
	next = func() {
		begun++
		v.descend(begun-1, items[begun-1], func(f *frame) {
			var err error
			outputs[f.index], err = f.output()
			if ended++; err != nil || ended == len(items) {
				v.give(outputs, err)
			} else if begun < len(items) {
				next()
			}
		})
	}
	for range min(e.parallel, len(items)) {
		next()
	}
}

type loop struct {
	max   int
	until *expression.Expression // may be nil
}

func (l LoopNode) compile(c *checker, n *node) action {
	if l.Max < 1 {
		c.errorf(n.at+".loop", "want a bound of at least 1 pass, got %d", l.Max)
	}
	c.compile(n.inner, contract{})
	n.output = n.inner.output
	made := loop{max: l.Max}
	if l.Until != "" {
		made.until = c.expression(n.at+".until", l.Until, c.scope(n.inner.end()), shape.Of(shape.Boolean))
	}
	return made
}

func (l loop) start(v *visit) { l.pass(v, 0, nil) }

func (l loop) pass(v *visit, index int, last any) {
	v.descend(index, last, func(f *frame) {
		output, err := f.output()
		enough := false
		if f.item = output; err == nil {
			enough, err = holds(l.until, f.atEnd())
		}
		if err != nil || enough || index+1 == l.max {
			v.give(output, err)
			return
		}
		l.pass(v, index+1, output)
	})
}

type timer time.Duration

func (t TimerNode) compile(c *checker, n *node) action {
	n.silent, n.output = true, shape.Of(shape.Null)
	if t.Duration < 0 {
		c.errorf(n.at+".timer", "want a duration that is not negative, got %v", t.Duration)
	}
	return timer(t.Duration)
}

func (t timer) start(v *visit) {
	if v.is(Sleeping) {
		v.give(nil, nil)
		return
	}
	v.sleep(time.Duration(t))
}
