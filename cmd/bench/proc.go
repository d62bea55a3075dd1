package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/cmd/internal/rig"
	"github.com/facteur-mail/facteur/internal/platform/clock"
)

const tick = 10 * time.Millisecond // USER_HZ, the unit of /proc/pid/stat

// A server is a running program whose costs can be read.
type server struct{ *rig.Server }

// cpu is processor time, by who spent it. It is zero where there is no /proc.
type cpu struct {
	server    time.Duration
	children  time.Duration // the server's descendants: for Facteur, PostgreSQL
	generator time.Duration // this program, with its DNS server and relay
}

func (c cpu) since(before cpu) cpu {
	return cpu{c.server - before.server, c.children - before.children, c.generator - before.generator}
}

func (c cpu) per(ops int) cpu {
	n := time.Duration(max(ops, 1))
	return cpu{c.server / n, c.children / n, c.generator / n}
}

type processStat struct {
	parent      int
	own, reaped time.Duration // the second is that of its children that have ended
}

func (s *server) cpu() cpu {
	stats := processStats()
	spent := cpu{server: stats[s.Process.Pid].own, children: stats[s.Process.Pid].reaped, generator: stats[os.Getpid()].own}
	for _, stat := range stats {
		const generations = 2 // the postmaster and its backends
		for parent, i := stat.parent, 0; i < generations; parent, i = stats[parent].parent, i+1 {
			if parent == s.Process.Pid {
				spent.children += stat.own + stat.reaped
			}
		}
	}
	return spent
}

// processStats reads every process, by pid. The field numbers are those of proc_pid_stat(5).
func processStats() map[int]processStat {
	stats := map[int]processStat{}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat") // fails only on a malformed pattern
	for _, path := range paths {
		line, err := os.ReadFile(path)
		if err != nil { // it has just ended
			continue
		}
		afterName := strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:]))
		field := func(n int) int { v, _ := strconv.Atoi(afterName[n-3]); return v }
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		stats[pid] = processStat{field(4), time.Duration(field(14)+field(15)) * tick, time.Duration(field(16)+field(17)) * tick}
	}
	return stats
}

// settle lets the server finish what it does in the background, or gives it up as its usual state.
func (s *server) settle(ctx context.Context) error {
	const looks, window = 40, 250 * time.Millisecond
	for range looks {
		before := s.cpu()
		if !clock.Sleep(ctx, window) {
			return context.Cause(ctx)
		}
		if spent := s.cpu().since(before); spent.server+spent.children <= tick {
			break
		}
	}
	return nil
}

// memory returns a field of /proc/pid/status, in MiB: VmRSS is what is resident now, and VmHWM its peak.
func (s *server) memory(field string) (sample, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	if err != nil {
		return sample{}, fmt.Errorf("memory is measured on Linux only: %w", err)
	}
	_, rest, _ := strings.Cut(string(status), field+":")
	var kib float64
	_, err = fmt.Sscan(rest, &kib)
	return sample{value: kib / 1024}, err
}
