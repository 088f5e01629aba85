package shape

import (
	"reflect"
	"testing"
)

func TestParse(t *testing.T) {
	parts, err := ParseParts([]string{"Chain 4 option(Chain)"})
	if err != nil {
		t.Fatal(err)
	}
	if self := parts["Chain"][0][1].Branches[1][0]; self.Op != Part || len(self.Branches[0]) != 2 {
		t.Errorf("a part refers to itself as %v", self.Op)
	}
	name, got, err := parts.Parse("a list(2 switch(|nbt|))")
	want := Shape{{Op: List, Branches: []Shape{{{Op: Bytes, Size: 2}, {Op: Switch, Branches: []Shape{nil, {{Op: NBT}}, nil}}}}}}
	if err != nil || name != "a" || !reflect.DeepEqual(got, want) {
		t.Errorf("got %s %v, %v", name, got, err)
	}
	for _, row := range []string{"a list(1", "a 1)", "a 1|2", "a -1", "a Other", "a option(x)"} {
		if _, _, err := parts.Parse(row); err == nil {
			t.Errorf("%q was accepted", row)
		}
	}
}
