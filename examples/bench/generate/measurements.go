package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/toolgen/toolgen/examples/bench/internal/table"
)

const output = "tools_gen.go"

// ratios returns a over b, in wall time and in CPU time, with one target.
func ratios(figure row, a, b cost) []row {
	of := func(clock string, a, b time.Duration) row {
		r := figure
		r.name, r.value = r.name+", "+clock, float64(a)/float64(b)
		r.detail = fmt.Sprint(a.Round(time.Millisecond), " / ", b.Round(time.Millisecond))
		return r
	}
	return []row{of("wall", a.wall, b.wall), of("CPU", a.cpu, b.cpu)}
}

// generate times a run that has a file to write.
func (l *lab) generate(pkg string) cost {
	l.remove(filepath.Join(pkg, output))
	return l.run(pkg, l.toolgen)
}

// stringify leaves toolgen's output out, which stringer would have to load as well.
func (l *lab) stringify(pkg string) cost {
	l.remove(filepath.Join(pkg, output))
	defer l.remove(filepath.Join(pkg, "level_string.go"))
	return l.run(pkg, l.stringer, "-type", "Level")
}

func (l *lab) writeLightAndHeavy() {
	l.write("light/tools.go", source("light", 10))
	l.write("heavy/tools.go", source("heavy", 10))
	l.write("heavy/imports.go", "package heavy\n"+heavyImports)
}

func onePackage(l *lab) (rows []row) {
	l.writeLightAndHeavy()
	for _, pkg := range []string{"light", "heavy"} {
		ours, theirs := compare(4*l.rounds+1, func() cost { return l.generate(pkg) }, func() cost { return l.stringify(pkg) })
		rows = append(rows, ratios(row{name: "toolgen / stringer, " + pkg + " imports", target: table.Target{AtMost: 1.25}}, ours, theirs)...)
	}
	return rows
}

func manyPackages(l *lab) []row {
	pkgs := make([]string, 50)
	for i := range pkgs {
		pkgs[i] = fmt.Sprintf("many/p%d", i)
		l.write(pkgs[i]+"/tools.go", source(filepath.Base(pkgs[i]), 10))
	}
	each, together := compare(l.rounds, func() (total cost) {
		for _, pkg := range pkgs {
			total = total.plus(l.generate(pkg))
		}
		return total
	}, func() cost {
		for _, pkg := range pkgs {
			l.remove(filepath.Join(pkg, output))
		}
		return l.run("many", l.toolgen, "./...")
	})
	return ratios(row{name: "50 packages, in each / with ./...", target: table.Target{AtLeast: 5}}, each, together)
}

func manyTools(l *lab) []row {
	l.write("large/tools.go", source("large", 10_000))
	l.write("small/tools.go", source("small", 1_000))
	large, small := compare(l.rounds, func() cost { return l.generate("large") }, func() cost { return l.generate("small") })
	figure := row{name: "10,000 tools / 1,000", target: table.Target{AtMost: 12}}
	rows := ratios(figure, large, small)
	if small.peak > 0 {
		figure.name, figure.value = figure.name+", memory", float64(large.peak)/float64(small.peak)
		figure.detail = fmt.Sprintf("%d MiB / %d MiB", large.peak>>20, small.peak>>20)
		rows = append(rows, figure)
	}
	return rows
}

const program = `package main

import "` + toolgenModule + `/runtime"

// %s keeps the build out of the cache.

func main() { println(runtime.NewRegistry().Register(Tools()...)) }
`

// costPerTool takes the difference between two programs, which leaves out what every program pays.
// The tools' own functions and types are part of it.
func costPerTool(l *lab) []row {
	const few, more = 10, 510
	build := func(tools int) (lines, size int, cpu time.Duration) {
		pkg := fmt.Sprint("size", tools)
		l.write(pkg+"/tools.go", source("main", tools))
		var costs []cost
		for range 1 + (l.rounds+1)/2 {
			l.write(pkg+"/main.go", fmt.Sprintf(program, time.Now()))
			l.generate(pkg)
			costs = append(costs, l.run(pkg, "go", "build", "-ldflags=-s -w", "-o", "program"))
		}
		read := func(name string) string { return l.read(filepath.Join(l.dir, pkg, name)) }
		return strings.Count(read(output), "\n"), len(read("program")), medians(costs[1:]).cpu
	}
	lines0, size0, cpu0 := build(few)
	lines1, size1, cpu1 := build(more)
	per := func(name string, a, b float64) row {
		return row{name: name, value: (b - a) / (more - few), detail: fmt.Sprintf("%.0f with %d tools, %.0f with %d", a, few, b, more)}
	}
	return []row{
		per("generated lines per tool", float64(lines0), float64(lines1)),
		per("ms of CPU to compile and link, per tool", float64(cpu0.Milliseconds()), float64(cpu1.Milliseconds())),
		per("KiB of stripped binary per tool", float64(size0)/1024, float64(size1)/1024),
	}
}

func coldCache(l *lab) (rows []row) {
	l.writeLightAndHeavy()
	l.env = []string{"GOCACHE=" + filepath.Join(l.dir, "cache")}
	defer func() { l.env = nil }()
	for _, pkg := range []string{"light", "heavy"} {
		l.remove("cache")
		ours := l.generate(pkg)
		l.remove("cache")
		rows = append(rows, ratios(row{name: "toolgen / stringer, " + pkg + " imports, cold cache"}, ours, l.stringify(pkg))...)
	}
	return rows
}
