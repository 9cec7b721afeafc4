package schema

// Signs find, among many branches that take objects, the few that an object can
// fit. Each branch is filed under one key that it requires, and under that key's
// values if it lists them. Branches are named by their places in Taking(Object).
type Signs struct {
	ByKey   map[string]*Sign
	Unfiled []int // the branches that require no key
}

// A Sign has the branches that are filed under one key.
type Sign struct {
	AnyValue []int
	ByValue  map[string][]int // by canonical JSON; nil if there are none
}

// Up to this many branches, trying each is quicker than reading an object for its signs.
const fewBranches = 4

// signsOf files the branches, or returns nil if they are few.
func signsOf(branches []*Rule) *Signs {
	if len(branches) <= fewBranches {
		return nil
	}
	// A branch goes where it has the least company.
	type place struct{ key, value string }
	company := map[place]int{}
	places := func(p *Property) []place {
		if !p.Rule.listsScalars() {
			return []place{{p.Name, ""}}
		}
		var all []place
		for _, v := range p.Rule.enum {
			all = append(all, place{p.Name, v.Canonical()})
		}
		return all
	}
	for _, branch := range branches {
		for _, p := range branch.required() {
			for _, at := range places(p) {
				company[at]++
			}
		}
	}
	signs := &Signs{ByKey: map[string]*Sign{}}
	for i, branch := range branches {
		var best *Property
		least := 0
		for _, p := range branch.required() {
			n := 0
			for _, at := range places(p) {
				n = max(n, company[at])
			}
			if best == nil || n < least {
				best, least = p, n
			}
		}
		signs.file(i, best)
	}
	return signs
}

func (r *Rule) required() (properties []*Property) {
	for i := range r.Properties {
		if r.Properties[i].Required {
			properties = append(properties, &r.Properties[i])
		}
	}
	return properties
}

func (s *Signs) file(branch int, p *Property) {
	if p == nil {
		s.Unfiled = append(s.Unfiled, branch)
		return
	}
	if s.ByKey[p.Name] == nil {
		s.ByKey[p.Name] = &Sign{}
	}
	sign := s.ByKey[p.Name]
	if !p.Rule.listsScalars() {
		sign.AnyValue = append(sign.AnyValue, branch)
		return
	}
	if sign.ByValue == nil {
		sign.ByValue = map[string][]int{}
	}
	for value := range valueSet(p.Rule.enum) {
		sign.ByValue[value] = append(sign.ByValue[value], branch)
	}
}
