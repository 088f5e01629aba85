package analysis_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"ticktap/replay/analysis"
)

func ExampleRun() {
	result, err := analysis.Run(context.Background(), "sample:ghost", analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	first := result.Findings[0]
	fmt.Println(first.Number, first.Severity, first.Rule.Name)
	// Output: 1 warning ghost-replay
}

func ExampleResult_Expect() {
	result, err := analysis.Run(context.Background(), "sample:ghost", analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, expectation := range []string{"examined.placed > 0", "ghosts == 0", "hard_snaps == 0"} {
		var failure *analysis.Failure
		switch err := result.Expect(expectation); {
		case err == nil:
			fmt.Println(expectation, "holds")
		case errors.As(err, &failure):
			fmt.Println(expectation, "fails")
		default: // Minecraft has no hard snaps
			fmt.Println(expectation, "has no answer")
		}
	}
	// Output:
	// examined.placed > 0 holds
	// ghosts == 0 fails
	// hard_snaps == 0 has no answer
}
