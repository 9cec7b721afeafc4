package fixes

// want +9 `the comment documents "qeury", which is no parameter of Find; did you mean "query"\?`
// want +10 `unknown option "readonly"`
// want +10 `unknown keyword "minLenght"`
// want +10 `warning: the parameter query of Find has no description`

// Find looks for items.
//
// Args:
//
//	qeury: What to look for.
//
//toolgen:tool readonly
//toolgen:param query minLenght=1
func Find(query string) {}

// want +4 `"// toolgen:tool" is not a directive`

// Ping answers.
//
// toolgen:tool
func Ping() {}

// want +5 `the comment documents "par"`
// want +7 `warning: the parameter part`

// Cut cuts.
//
// :param par: Which one.
//
//toolgen:tool
func Cut(part int) {}
