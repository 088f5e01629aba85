package main

// This file makes up for what minecraft-data lacks before 1.19.4: its entities
// have no metadata keys and other names, and its serializers have no names.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// reference is the oldest protocol with whole data. Older ones borrow from it.
const reference = 762

// modernNames gives old entity types the names that they have in the reference.
var modernNames = map[string]string{
	"cavespider": "cave_spider", "enderdragon": "ender_dragon", "entityhorse": "horse", "lavaslime": "magma_cube",
	"mushroomcow": "mooshroom", "ozelot": "ocelot", "pigzombie": "zombified_piglin", "zombie_pigman": "zombified_piglin",
	"snowman": "snow_golem", "villagergolem": "iron_golem", "villager_golem": "iron_golem", "witherboss": "wither",
	"xp_orb": "experience_orb", "xp_bottle": "experience_bottle", "eye_of_ender_signal": "eye_of_ender",
	"fireworks_rocket": "firework_rocket", "evocation_fangs": "evoker_fangs", "evocation_illager": "evoker",
	"vindication_illager": "vindicator", "illusion_illager": "illusioner", "ender_crystal": "end_crystal",
	"commandblock_minecart": "command_block_minecart",
}

// era is what a run of protocols has in common.
type era struct {
	since int
	// living and item are how much lower than in the reference the indices of a mob's and an item's own fields are.
	living, item int
	shared       string
	// lacks names the reference's serializers that are missing, and last is the last one there.
	lacks, last string
}

var eras = []era{
	{47, 5, -2, "flags=0 plain_name=2", "", ""},
	{340, 4, 2, "flags=0 plain_name=2", "long optional_component block_state", "compound_tag"},
	{393, 4, 2, "flags=0 custom_name=2", "long block_state", "particle"},
	{477, 2, 1, "flags=0 custom_name=2 pose=6", "long block_state", "pose"},
	{573, 1, 1, "flags=0 custom_name=2 pose=6", "long block_state", "pose"},
	{755, 0, 0, "flags=0 custom_name=2 pose=6", "long block_state", "pose"},
	{759, 0, 0, "flags=0 custom_name=2 pose=6", "long block_state", "painting_variant"},
	{761, 0, 0, "flags=0 custom_name=2 pose=6", "block_state", "painting_variant"},
}

// separateObjects is the last protocol in which only mobs are spawned by their entity type.
const separateObjects = 404

// older returns the tables of an old protocol, apart from its packets.
func older(number int, own, ref source) []table {
	var e era
	for _, candidate := range eras {
		if candidate.since <= number {
			e = candidate
		}
	}
	serializers := slices.DeleteFunc(slices.Clone(ref.serializers), func(s string) bool { return slices.Contains(strings.Fields(e.lacks), s) })
	// Music discs aside, the ids of old items are low.
	items := slices.DeleteFunc(own.items, func(item entry) bool { return item.ID > len(own.items)+500 })
	return []table{
		{"serializers", "%d", serializers[:slices.Index(serializers, e.last)+1]},
		{"shared fields", "%d", strings.Fields(e.shared)},
		{"entities", "%d", rows(e.entities(number, own.entities, ref.entities), entityRow)},
		{"items", "%d", rows(byID(items, "item_%d"), func(item entry) string { return item.Name })},
	}
}

// byID puts each entry at its id, and names the holes.
func byID(entries []entry, hole string) (all []entry) {
	for _, e := range entries {
		for len(all) <= e.ID {
			all = append(all, entry{Name: fmt.Sprintf(hole, len(all))})
		}
		all[e.ID] = e
	}
	return all
}

func (e era) entities(number int, own, ref []entry) []entry {
	all := byID(slices.DeleteFunc(own, func(o entry) bool { return o.Type == "object" }), "unknown_%d")
	for i := range all {
		name := strings.Trim(strings.ToLower(all[i].Name), "}") // one of 1.13's has a stray brace
		all[i].Name = cmp.Or(modernNames[name], name)
	}
	// Objects and players, which have no id here, go at the end, to be found by name.
	for _, r := range ref {
		mob := slices.Contains(r.MetadataKeys, "health") && r.Name != "player" && r.Name != "armor_stand"
		if number <= separateObjects && !mob && !strings.HasSuffix(r.Name, "_display") && !slices.ContainsFunc(all, func(o entry) bool { return o.Name == r.Name }) {
			all = append(all, r)
		}
	}
	for i := range all {
		o := &all[i]
		j := slices.IndexFunc(ref, func(r entry) bool { return r.Name == o.Name })
		if j < 0 {
			continue
		}
		if o.Height == 0 {
			o.Width, o.Height = ref[j].Width, ref[j].Height
		}
		o.MetadataKeys = e.shift(ref[j])
	}
	return all
}

// keySince gives the first protocol of the keys that were added before an armour stand's own.
var keySince = map[string]int{"pose": 477, "sleeping_pos": 477, "stinger_count": 573, "ticks_frozen": 755}

// standKeys returns an armour stand's keys. In 1.8 only its own are like the reference's.
func (e era) standKeys(ref []string) []string {
	if own := slices.Index(ref, "client_flags"); e.last == "" {
		return append(make([]string, own-e.living), ref[own:]...)
	}
	return slices.DeleteFunc(slices.Clone(ref), func(key string) bool { return keySince[key] > e.since })
}

// shift moves the keys that we read to where an era has them.
func (e era) shift(ref entry) []string {
	if ref.Name == "armor_stand" {
		return e.standKeys(ref.MetadataKeys)
	}
	keys := make([]string, len(ref.MetadataKeys)+2)
	for index, key := range ref.MetadataKeys {
		switch {
		case key == "health":
			keys[0] = key // it only marks the living
		case key == "item" && ref.Name == "item":
			keys[index-e.item] = key
		case key == "baby" && e.last != "":
			keys[index-e.living] = key
		}
	}
	return keys
}
