package engine

import (
	"slices"

	"github.com/toolgen/toolgen/internal/schema"
)

// choose decides which of the rule's alternatives, if it has any, the value at
// the position is read by. If there is none to read it by, it consumes the
// value, reports why and returns false.
func (d *Decoder) choose() bool { return d.rule.Alternatives == nil || d.chooseAll() }

func (d *Decoder) chooseAll() bool {
	for d.rule.Alternatives != nil {
		if !d.chooseBranch(d.rule) {
			return false
		}
	}
	return true
}

func (d *Decoder) chooseBranch(r *schema.Rule) bool {
	kind := d.apparentKind()
	switch {
	case kind == 0:
		return false
	case kind == schema.Null && r.OrNull:
		d.rule = schema.OnlyNull
		return true
	}
	branches := r.Alternatives.Taking(kind)
	switch {
	case len(branches) == 0:
		d.mismatch(r.Types)
		return false
	case len(branches) == 1:
		d.rule = branches[0]
		return true
	case kind == schema.Object && r.Union != nil:
		_, found := d.variant(r.Union)
		return found
	default:
		return d.search(r.Alternatives, kind)
	}
}

// search tries the branches in turn. One that fits the value as it was sent comes before any that needs a repair.
func (d *Decoder) search(a *schema.Alternatives, kind schema.Types) bool {
	branches := a.Taking(kind)
	possible := branches
	if a.Index != nil && d.peek() == '{' {
		possible = d.indexedBranches(a.Index, branches)
	}
	fitsAsSent := func(r *schema.Rule) bool { return d.fits(r, false) }
	if i := slices.IndexFunc(possible, fitsAsSent); i >= 0 {
		if a.ExactlyOne && slices.ContainsFunc(possible[i+1:], fitsAsSent) {
			d.fitsSeveral(a)
			d.ignore()
			return false
		}
		d.rule = possible[i]
		return !d.halted
	}
	if d.opts.Repair {
		if i := slices.IndexFunc(branches, func(r *schema.Rule) bool { return d.fits(r, true) }); i >= 0 {
			d.rule = branches[i]
			return true
		}
	}
	return !d.failsTrial() && d.fitsNone(branches, kind)
}

// fitsSeveral reports the first two branches of a "oneOf" that the value at the position fits.
func (d *Decoder) fitsSeveral(a *schema.Alternatives) {
	if d.failsTrial() {
		return
	}
	fitsAsSent := func(r *schema.Rule) bool { return d.fits(r, false) }
	first := slices.IndexFunc(a.Written, fitsAsSent)
	second := first + 1 + slices.IndexFunc(a.Written[first+1:], fitsAsSent)
	d.problem(schema.FitsSeveral(first, second))
}

// indexedBranches returns the branches that the index has for the keys of the object at the position, and leaves it unread.
func (d *Decoder) indexedBranches(index *schema.BranchIndex, branches []*schema.Rule) []*schema.Rule {
	var buffer [8]int
	found := append(buffer[:0], index.Unindexed...)
	b := d.beginPass(mode{inTrial: true, memoizing: true, comparing: true}, false)
	d.rule = schema.Anything
	for d.Object(); d.Member(); {
		byValue := index.ByKey[d.top.key]
		found = append(found, byValue[""]...)
		if byValue != nil && d.peek() != '{' && d.peek() != '[' {
			d.compared = d.normalize(d.compared[:0])
			found = append(found, byValue[string(d.compared)]...)
		}
	}
	d.endPass(&b, true) // what is not JSON fits no branch anyway
	slices.Sort(found)
	possible := make([]*schema.Rule, len(found))
	for i, position := range found {
		possible[i] = branches[position]
	}
	return possible
}

// maxReasons is how many branches a message names.
const maxReasons = 6

// fitsNone picks the branch that a value was meant for, by which its problems
// are then found. Where that is not clear, it reports the first one for each.
func (d *Decoder) fitsNone(branches []*schema.Rule, kind schema.Types) bool {
	before := len(d.problems)
	b := d.beginPass(mode{memoizing: true, firstProblemOnly: d.firstProblemOnly, dropsProblems: d.dropsProblems}, d.opts.Repair)
	if kind == schema.Object {
		branches = d.closestBranches(branches)
	} else {
		d.ignore()
	}
	end := d.source
	d.endPass(&b, false)
	if d.halted || len(d.problems) > before {
		d.source = end // it is not valid JSON
		return false
	}
	if len(branches) == 1 || d.firstProblemOnly {
		d.rule = branches[0]
		return true
	}
	var reasons []Problem
	for _, branch := range branches[:min(len(branches), maxReasons)] {
		if p, found := d.firstProblem(branch); found && !slices.Contains(reasons, p) {
			reasons = append(reasons, p)
		}
	}
	if len(reasons) == 1 {
		d.report(reasons[0])
	} else {
		d.problem(schema.FitsNone(d.path(), reasons))
	}
	d.moveTo(end)
	return false
}

// closestBranches reads an object, and returns the branches that it comes closest to: by
// its tags, then by keys that a branch does not know, then by those that it requires.
func (d *Decoder) closestBranches(branches []*schema.Rule) []*schema.Rule {
	type distance struct{ wrongTags, rightTags, unknown, required int }
	distances := make([]distance, len(branches))
	d.rule = schema.AnyObject
	for d.Object(); d.Member(); {
		for i, branch := range branches {
			slot := branch.Index(d.top.key)
			if slot < 0 {
				if branch.Extra == nil {
					distances[i].unknown++
				}
				continue
			}
			p := &branch.Properties[slot]
			if p.Required {
				distances[i].required++
			}
			if !p.Rule.IsTag() {
				continue
			}
			if d.fits(p.Rule, d.opts.Repair) {
				distances[i].rightTags++
			} else {
				distances[i].wrongTags++
			}
		}
	}
	var best []int
	var closest []*schema.Rule
	for i, branch := range branches {
		missing := -distances[i].required
		for j := range branch.Properties {
			if branch.Properties[j].Required {
				missing++
			}
		}
		score := []int{distances[i].wrongTags, -distances[i].rightTags, distances[i].unknown, min(missing, 1)}
		order := slices.Compare(score, best) // lower is closer
		if best == nil || order < 0 {
			best, closest = score, []*schema.Rule{branch}
		} else if order == 0 {
			closest = append(closest, branch)
		}
	}
	return closest
}
