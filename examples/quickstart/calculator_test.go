package main

import "testing"

func TestCalculate(t *testing.T) {
	for expression, want := range map[string]float64{"(2 + 3) * 4.5": 22.5, "-7 / 2": -3.5, "1 - 2 - 3": -4} {
		if got, err := Calculate(expression); got != want || err != nil {
			t.Errorf("%s = %v, %v; want %v", expression, got, err, want)
		}
	}
	for _, expression := range []string{"1 / 0", "x + 1", "2 % 3", "1 +", `"a"`} {
		if got, err := Calculate(expression); err == nil {
			t.Errorf("%s = %v; want an error", expression, got)
		}
	}
}
