package suite

import (
	"fmt"
	"html"
	"math"
	"time"
)

// chart draws each side's time on the basic workloads, as a multiple of
// toolgen's, on a logarithmic scale.
func chart(cells []*cell) []byte {
	const (
		panelWidth, panelHeight = 440, 215
		labelWidth, barHeight   = 112, 15
		decade, origin          = 68.0, 0.25 // pixels for each factor of ten, and the ratio at the axis
	)
	colors := map[kind]string{ours: "#0b7a5b", schemaValidator: "#5b6fd6", uncheckedPeer: "#9aa3ad", bareDecoder: "#9aa3ad"}
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#1f2328">`+"\n"+
		`<rect width="100%%" height="100%%" fill="#fff"/>`+"\n"+
		`<text x="12" y="22" font-size="14">Time for one call, against toolgen (log scale; shorter is faster). Blue validates; grey checks nothing.</text>`+"\n",
		2*panelWidth, 2*panelHeight+40)
	for i, name := range basics {
		bars := filter(cells, func(c *cell) bool {
			return c.workload.name == name && c.measured() && (c.side.kind != ours || toolgen(c.side))
		})
		base := toolgen.pick(bars)
		if base == nil {
			continue
		}
		x, y := 12+i%2*panelWidth, 54+i/2*panelHeight
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" font-weight="bold">%s</text>`+"\n", x, y, name)
		for _, c := range bars {
			y += barHeight + 5
			times := median(c.ns) / median(base.ns)
			width := max(decade*math.Log10(times/origin), 1)
			svg = fmt.Appendf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%.0f" height="%d" fill="%s"/><text x="%.0f" y="%[2]d">%[10]s</text>`+"\n",
				x+labelWidth-8, y, html.EscapeString(c.side.name), x+labelWidth, y-barHeight+3, width, barHeight, colors[c.side.kind],
				float64(x+labelWidth+6)+width, fmt.Sprintf("%.3g× · %v", times, rounded(median(c.ns))))
		}
	}
	return append(svg, "</svg>\n"...)
}

// rounded keeps three digits of a time.
func rounded(ns float64) time.Duration {
	return time.Duration(ns).Round(time.Duration(math.Pow(10, math.Floor(math.Log10(ns))-2)))
}
