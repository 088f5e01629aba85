package hint

import (
	"fmt"
	"strings"
)

// lettersPerSlip is how many letters of a word allow for one that is wrong. More would suggest unrelated words.
const lettersPerSlip = 4

// DidYouMean starts a piece of advice with the word that is nearest to a wrong one. It is empty if none is near.
func DidYouMean(wrong string, words []string) string {
	best, limit := "", 1+max(1, len(wrong)/lettersPerSlip)
	for _, word := range words {
		if d := distance(strings.ToLower(wrong), strings.ToLower(word), limit); d < limit {
			best, limit = word, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q? ", best)
}

// distance counts the bytes to add, drop, change or swap to make b of a. It may stop at limit.
func distance(a, b string, limit int) int {
	if max(len(a)-len(b), len(b)-len(a)) >= limit {
		return limit
	}
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i-1:i+1] == string([]byte{b[j], b[j-1]}) {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
