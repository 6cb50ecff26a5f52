//go:build unix

package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A cost is what one run took, with the processes that it started.
type cost struct {
	wall, cpu float64 // seconds
	peak      float64 // megabytes, of the largest process
}

// A job runs a command once.
type job func() (cost, error)

func timed(cmd *exec.Cmd) (cost, error) {
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	state := cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" { // which alone counts bytes
		peak *= 1024
	}
	return cost{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak / 1e6}, nil
}

// interleave gives each job's median cost. The jobs take turns, so that other load on the machine falls on all alike.
func interleave(rounds int, jobs ...job) ([]cost, error) {
	samples := make([][]cost, len(jobs))
	for range rounds {
		for i, job := range jobs {
			c, err := job()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], c)
		}
	}
	medians := make([]cost, len(jobs))
	for i, costs := range samples {
		medians[i] = cost{
			wall: median(costs, func(c cost) float64 { return c.wall }),
			cpu:  median(costs, func(c cost) float64 { return c.cpu }),
			peak: median(costs, func(c cost) float64 { return c.peak }),
		}
	}
	return medians, nil
}

// warm is interleave after a round that fills the build cache and writes the output.
func warm(rounds int, jobs ...job) ([]cost, error) {
	if _, err := interleave(1, jobs...); err != nil {
		return nil, err
	}
	return interleave(rounds, jobs...)
}

func median(costs []cost, of func(cost) float64) float64 {
	values := make([]float64, len(costs))
	for i, c := range costs {
		values[i] = of(c)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
