package tabular

import "testing"

func TestAMetricWithAStrayFullStopHaltsTheImport(t *testing.T) {
	for _, metrics := range [][2]string{{"steps", "steps."}, {"steps.", "steps"}} {
		halts(t, "userId,amount,occurredAt,metric\nA,1,2024-01-05,"+metrics[0]+"\nB,1,2024-01-05,"+metrics[1]+"\n", Options{}, "line 3", "another metric")
	}
}

func TestMetricsThatLookAlikeAreSpelledOut(t *testing.T) {
	halts(t, "userId,amount,occurredAt,metric\nA,1,2024-01-05,caf\u00e9\nB,1,2024-01-05,cafe\u0301\n", Options{}, `"cafe\u0301" and "caf\u00e9"`)
}
