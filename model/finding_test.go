package model

import (
	"strconv"
	"testing"
	"time"

	"ticktap/model/rule"
)

func TestSightingsFormEpisodes(t *testing.T) {
	l := NewLedger()
	for i, at := range []time.Duration{1, 2, 3, 60} {
		s := Sighting{Rule: rule.Undecoded, Entity: strconv.Itoa(10 - i), At: at * time.Second, Size: float64(i % 2), Packets: [3]int{i + 1}}
		if f := l.Raise(s); f != nil {
			f.Message = s.Entity
		}
	}
	got := l.Findings()
	if len(got) != 2 || got[0].Count != 3 || got[0].Message != "9" || got[0].Entities()[2] != "10" || got[1].Packets[0] != 4 {
		t.Errorf("%+v", got)
	}
}

func TestFindingsAreBoundedAndNoSightingIsLost(t *testing.T) {
	l := NewLedger()
	for i := range 5000 {
		l.Raise(Sighting{Rule: rule.Undecoded, Group: strconv.Itoa(i), Entity: strconv.Itoa(i), Packets: [3]int{i}})
	}
	total := 0
	for _, f := range l.Findings() {
		total += f.Count
		if len(f.Packets) > maxEvidence || len(f.Entities()) > maxAffected {
			t.Errorf("%d packets, %d entities", len(f.Packets), len(f.Entities()))
		}
	}
	if len(l.Findings()) != 100 || total != 5000 {
		t.Errorf("%d findings of %d sightings", len(l.Findings()), total)
	}
}

func TestClonedLedgersAreIndependent(t *testing.T) {
	a := NewLedger()
	a.Raise(Sighting{Rule: rule.Undecoded, Entity: "1"})
	b := a.Clone()
	a.Raise(Sighting{Rule: rule.Undecoded, Entity: "2"})
	if f := b.Findings()[0]; f.Count != 1 || f.affects("2") || !a.Findings()[0].affects("2") {
		t.Errorf("%+v", f)
	}
}

func TestTenQuietSecondsEndAnEpisode(t *testing.T) {
	for quiet, want := range map[time.Duration]int{9990 * time.Millisecond: 1, 10_010 * time.Millisecond: 2} {
		l := NewLedger()
		l.Raise(Sighting{Rule: rule.Undecoded})
		l.Raise(Sighting{Rule: rule.Undecoded, At: quiet})
		if got := l.FindingCount(); got != want {
			t.Errorf("sightings %v apart are %d findings, want %d", quiet, got, want)
		}
	}
}

func TestAFindingKnowsWhenItsCulpritFirstHadTheFault(t *testing.T) {
	l := NewLedger()
	for i, id := range []string{"a", "b", "b"} {
		l.Raise(Sighting{Rule: rule.HardSnap, Entity: id, At: time.Duration(i+1) * time.Second, Size: float64(i)})
	}
	if f := l.Findings()[0]; f.Entity != "b" || f.At != time.Second || f.EntityAt() != 2*time.Second {
		t.Errorf("%s from %v, in a finding from %v", f.Entity, f.EntityAt(), f.At)
	}
}
