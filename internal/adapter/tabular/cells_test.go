package tabular

import "testing"

func TestAMetricWithAStrayFullStopHaltsTheImport(t *testing.T) {
	for _, metrics := range [][2]string{{"steps", "steps."}, {"steps.", "steps"}} {
		halts(t, "userId,amount,occurredAt,metric\nA,1,2024-01-05,"+metrics[0]+"\nB,1,2024-01-05,"+metrics[1]+"\n", Options{}, "line 3", "another metric")
	}
}
