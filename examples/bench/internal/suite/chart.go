package suite

import (
	"bytes"
	"fmt"
	"math"

	"github.com/toolgen/toolgen/examples/bench/internal/table"
)

// The chart's layout, in pixels, and the ends of its logarithmic axis.
const (
	chartWidth, chartHeight = 880, 470
	axisLeft, axisRight     = 190, 800
	axisTop, axisBottom     = 62, 440
	lineHeight              = 20
	lowest, highest         = 0.1, 100
)

// chart draws a dot for every workload that is called through the registry, so that none is picked or left out.
func chart(rows []row) []byte {
	var svg bytes.Buffer
	draw := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	draw(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#1f2328">`,
		chartWidth, chartHeight)
	draw(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	draw(`<text x="12" y="22" font-size="14">A peer's time for one call, divided by toolgen's. Left of 1×, the peer is faster.</text>`)
	draw(`<text x="12" y="40">Each dot is one workload, and each bar a geometric mean. The scale is logarithmic.</text>`)
	for _, tick := range []float64{0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100} {
		color := "#e1e4e8"
		if tick == 1 {
			color = "#1f2328"
		}
		draw(`<path d="M%.0f %dV%d" stroke="%s"/>`, position(tick), axisTop, axisBottom, color)
		draw(`<text x="%.0f" y="%d" text-anchor="middle">%g×</text>`, position(tick), axisBottom+16, tick)
	}

	y := axisTop
	for _, peer := range []struct {
		title, color string
		kind         kind
	}{
		{"unchecked decode", "#6e7781", bareDecoder},
		{"tag validator", "#0b7a5b", tagValidator},
		{"schema validator", "#5b6fd6", schemaValidator},
	} {
		line := func(label string, rows []row) {
			outcomes := speedOver(peer.title, fastest(peer.kind), noTarget).onEach(rows)
			if len(outcomes) == 0 {
				return
			}
			y += lineHeight
			draw(`<text x="%d" y="%d" text-anchor="end">%s</text>`, axisLeft-16, y+4, label)
			for _, o := range outcomes {
				draw(`<circle cx="%.0f" cy="%d" r="4" fill="%s" fill-opacity=".5"/>`, position(o.value), y, peer.color)
			}
			draw(`<path d="M%.0f %dv16" stroke="#1f2328" stroke-width="2"/>`, position(typical(outcomes)), y-8)
			draw(`<text x="%d" y="%d" text-anchor="end">%s×</text>`, chartWidth-20, y+4, table.Number(typical(outcomes)))
		}
		y += lineHeight
		draw(`<text x="12" y="%d" font-weight="bold">%s</text>`, y+4, peer.title)
		for _, size := range seededSizes {
			line("seeded, "+size, ofSize(inGroup(rows, seededGroup), size))
		}
		line("fixed", inGroup(rows, fixedGroup))
	}
	draw(`</svg>`)
	return svg.Bytes()
}

// position puts a value that is off the scale at its end.
func position(value float64) float64 {
	share := math.Log(min(max(value, lowest), highest)/lowest) / math.Log(highest/lowest)
	return axisLeft + share*(axisRight-axisLeft)
}
