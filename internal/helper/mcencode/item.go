package mcencode

import (
	"encoding/json"

	pk "github.com/Tnze/go-mc/net/packet"
)

// unlistedComponent is an id that no version has.
const unlistedComponent = pk.VarInt(1<<14 - 1)

// item writes a stack, with its label as its custom name. One with no name is empty. A partial one ends in a component that can't be read.
func (w *writer) item(name, label string, count int, partial bool) {
	if name == "" || count == 0 {
		w.put(none)
		return
	}
	id, ok := registryID(name, "item_", w.version.ItemID)
	if !ok {
		w.fail("there is no item %q", name)
	}
	if w.layout.ItemComponents {
		w.put(pk.VarInt(count), pk.VarInt(id))
		w.components(label, partial)
		return
	}
	w.refuse(count != int(int8(count)), "a stack above 127")
	w.put(yes, pk.VarInt(id), pk.Byte(count))
	if label == "" {
		w.put(pk.NBT(nil))
		return
	}
	text, err := json.Marshal(plainText{label})
	if err != nil {
		w.fail("%w", err)
	}
	var data struct {
		Display struct{ Name string } `nbt:"display"`
	}
	data.Display.Name = javaUTF8(string(text))
	w.tag(data)
}

func (w *writer) components(label string, partial bool) {
	var added pk.VarInt
	if label != "" {
		added++
	}
	if partial {
		added++
	}
	w.put(added, none)
	if label != "" {
		id, ok := w.version.ComponentID("custom_name")
		w.refuse(!ok, "an item's name")
		w.put(pk.VarInt(id))
		w.text(label)
	}
	w.putIf(partial, unlistedComponent)
}
