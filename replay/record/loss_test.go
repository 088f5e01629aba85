package record

import "testing"

// The reasons are spelt out, because files hold them in just these words.
func TestStoredReasonsKeepTheirCause(t *testing.T) {
	for reason, want := range map[string]LossCause{
		"the recording has reached its size cap":                    SizeCap,
		"a message was over the limit of 16 MiB":                    MessageTooLarge,
		"a polling body broke off, or was over the limit of 16 MiB": MessageTooLarge,
		"the recording fell behind the traffic":                     OtherCause,
		"":                                                          OtherCause,
	} {
		if got := (Loss{Reason: reason}).Cause(); got != want {
			t.Errorf("%q has cause %d, not %d", reason, got, want)
		}
	}
}
