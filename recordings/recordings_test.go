package recordings_test

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"ticktap/internal/app/demo"
	"ticktap/recordings"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

var update = flag.Bool("update", false, "rewrite the samples from the demo scenes")

func TestSamplesAreTheDemoScenes(t *testing.T) {
	var names []string
	for _, scene := range demo.Scenes() {
		names = append(names, scene.Name)
		if *update {
			write(t, scene)
			continue
		}
		fresh := ttap.NewMemory()
		if err := errors.Join(scene.Record(fresh), fresh.Finish()); err != nil {
			t.Fatal(err)
		}
		sample, err := replay.Open(recordings.Prefix + scene.Name)
		if err != nil {
			t.Fatal(err)
		}
		if len(sample.Warnings) > 0 || !reflect.DeepEqual(records(t, sample.Log), records(t, fresh)) {
			t.Errorf("the sample %s is stale: run with -update (warnings: %v)", scene.Name, sample.Warnings)
		}
	}
	slices.Sort(names)
	if got := recordings.Names(); !*update && !slices.Equal(slices.Sorted(slices.Values(got)), names) {
		t.Errorf("samples %v, scenes %v", got, names)
	}
}

func write(t *testing.T, scene demo.Scene) {
	f, err := os.Create(scene.Name + ".ttap")
	if err != nil {
		t.Fatal(err)
	}
	log, err := ttap.Create(f, time.UnixMilli(0))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(scene.Record(log), log.Close()); err != nil {
		t.Fatal(err)
	}
}

func records(t *testing.T, log *ttap.Log) (all []record.Record) {
	for cursor := log.Cursor(ttap.Position{}); ; {
		var r record.Record
		more, err := cursor.Next(&r, ttap.MaxTime)
		if err != nil {
			t.Fatal(err)
		}
		if !more {
			return all
		}
		r.Data = bytes.Clone(r.Data)
		all = append(all, r)
	}
}
