package suite

import "github.com/toolgen/toolgen/examples/bench/internal/table"

var (
	toolgen    = named("toolgen")
	validating = fastest(tagValidator, schemaValidator)
	unchecked  = fastest(bareDecoder, uncheckedPeer)
)

// The ratios that have targets.
var (
	toDecoder  = ratio{title: "time against an unchecked decode", dividend: toolgen, divisor: fastest(bareDecoder), target: atMost(1)}
	overTags   = speedOver("the tag validator", fastest(tagValidator), atLeast(3))
	overSchema = speedOver("the schema validator", fastest(schemaValidator), atLeast(15))
	overPeers  = ratio{
		title:    "speed over the fastest validating peer",
		dividend: validating, divisor: toolgen,
		target: atLeast(2), targetOn: twiceOrNearUnchecked,
	}

	handBuiltCost = costOf("hand-built", atMost(3))
	hookCost      = costOf("hooked", atMost(3))
	hitCost       = costOf("cached", atMost(2))
	crowdCost     = costOf("among 10,000", atMost(1.2))
	twoCores      = ratio{title: "speed on two cores", dividend: named("one core"), divisor: named("two cores"), target: atLeast(1.7)}

	timeGrowth   = growthOf("time", "toolgen", false, atMost(12))
	memoryGrowth = growthOf("memory", "toolgen", true, atMost(12))
)

// twiceOrNearUnchecked asks for twice the speed of the fastest validating peer. Where that
// would take less time than the fastest unchecked side does, it asks for 1.1 times that side's time.
func twiceOrNearUnchecked(r row) table.Target {
	checksCost, ok := ratio{dividend: validating, divisor: unchecked}.on(r)
	if !ok || checksCost.value >= 2 {
		return atLeast(2)
	}
	return atLeast(checksCost.value / 1.1)
}

func speedOver(peer string, sides choice, target table.Target) ratio {
	return ratio{title: "speed over " + peer, dividend: sides, divisor: toolgen, target: target}
}

func costOf(side string, target table.Target) ratio {
	return ratio{title: side, dividend: named(side), divisor: toolgen, target: target}
}

func growthOf(title, side string, ofMemory bool, target table.Target) ratio {
	return ratio{title: title, dividend: named(side + " 10x"), divisor: named(side + " 1x"), ofMemory: ofMemory, target: target}
}

func atLeast(bound float64) table.Target { return table.Target{AtLeast: bound} }
func atMost(bound float64) table.Target  { return table.Target{AtMost: bound} }

var noTarget table.Target

// untargeted is for rows that q's target is not about.
func (q ratio) untargeted() ratio {
	q.target = noTarget
	return q
}
