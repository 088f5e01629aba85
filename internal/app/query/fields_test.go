package query

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ticktap/internal/helper/hint"
	"ticktap/model"
	"ticktap/model/event"
)

// later is an entity with fields that nothing in this package has heard of.
type later struct {
	model.Entity
	Glow  model.Measure `json:"glow"`
	Leash *struct {
		Knot  event.Vec `json:"knot"`
		Links int       `json:"links"`
	} `json:"leash,omitempty"`
}

// populate gives every field a value, and each number another.
func populate(v reflect.Value, count *int) {
	*count++
	switch {
	case !v.CanSet():
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		populate(v.Elem(), count)
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			populate(field, count)
		}
	case v.Kind() == reflect.Slice, v.Kind() == reflect.Array:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		}
		for i := range v.Len() {
			populate(v.Index(i), count)
		}
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprint("text", *count))
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(*count).Convert(v.Type()))
	}
}

// leavesOf maps the expression for each value in decoded JSON to that value as text.
func leavesOf(path string, value any, into map[string]string) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			leavesOf(strings.TrimPrefix(path+"."+name, "."), member, into)
		}
	case []any:
		for i, element := range value {
			if _, isNumber := element.(float64); isNumber {
				leavesOf(path+"."+"xyzw"[i:i+1], element, into)
			} else {
				leavesOf(fmt.Sprintf("%s[%d]", path, i), element, into)
			}
		}
	default:
		into[path] = fmt.Sprint(value)
	}
}

func show[Env any](t *testing.T, source string, env *Env) string {
	t.Helper()
	value, err := CompileValue[Env](source)
	if err != nil {
		t.Fatal(err)
	}
	text, err := value.Show(env)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEveryFieldOfTheJSONIsANameAndIsListed(t *testing.T) {
	var e later
	populate(reflect.ValueOf(&e).Elem(), new(0))
	text, err := json.Marshal(e)
	var decoded any
	if err != nil || json.Unmarshal(text, &decoded) != nil {
		t.Fatal(err)
	}
	want, listed := map[string]string{}, Fields(&e)
	if leavesOf("", decoded, want); want["leash.knot.y"] == "" || want["display.now.left_rotation.w"] == "" {
		t.Fatalf("the JSON is %s", text)
	}
	for source, value := range want {
		if got := show(t, source, &e); got != value {
			t.Errorf("%s is %s, and %s in the JSON", source, got, value)
		}
		if !slices.ContainsFunc(listed, func(f Field) bool { return strings.HasPrefix(source, f.Name) && strings.Contains(f.Text, value) }) {
			t.Errorf("%s isn't listed as %s", source, value)
		}
	}
}

func TestUnknownIsNeverZero(t *testing.T) {
	var e later
	for _, source := range []string{"yaw", "head_yaw", "glow", "rot.w", "rot.degrees", "box[7].y", "display.now.scale.x", "display.progress",
		"display.interpolation_duration", "display.shown", "display.billboard", "stand.pose.head.x", "leash.links"} {
		if got := show(t, source, &e); got != "unknown" {
			t.Errorf("%s is %s", source, got)
		}
	}
	for source, want := range map[string]string{
		"display == nil && nil == rot && box == nil && yaw == nil && drawn == nil": "true", "updates == nil": "false", "updates % 2": "0",
		"display.teleport_duration == 0 || display.now.scale.x < 2": "false", "display": "nil",
		"let d = display; d.now.scale.x": "unknown", `$env["display"].width`: "unknown", "display?.now.scale.x": "unknown",
	} {
		if got := show(t, source, &e); got != want {
			t.Errorf("%s is %s", source, got)
		}
	}
}

func TestAFilterKeepsNothingOfTheLastEntity(t *testing.T) {
	f, err := Compile[model.Entity]("display != nil || display.interpolation_duration == 3")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range []model.Entity{{Display: &model.Display{Duration: 3}}, {}} {
		if got, err := f.Match(&e); err != nil || got != (e.Display != nil) {
			t.Errorf("%v, %v", got, err)
		}
	}
}

func TestARotationIsDegreesAboutAnAxis(t *testing.T) {
	half := float64(float32(math.Sqrt(0.5)))
	for q, want := range map[event.Quat]string{
		{0, half, 0, half}: "[90, 1]", {0, -half, 0, -half}: "[90, 1]", {0, -half, 0, half}: "[90, -1]", {0, 2, 0, 2}: "[90, 1]",
		{0, 1, 0, 0}: "[180, 1]", {0, 0, 0, 1}: "[0, unknown]", {}: "[unknown, unknown]", {0, math.Inf(1), 0, 1}: "[unknown, unknown]",
	} {
		if got := show(t, "[rot.degrees, rot.axis.y]", &model.Entity{Rot: &q}); got != want {
			t.Errorf("%v is %s", q, got)
		}
	}
}

func TestAMisspeltNameIsRefusedWithTheNearOne(t *testing.T) {
	for source, near := range map[string]string{
		"dispaly.shown": "display", "display.now.scal.x > 2": "scale", "rot.degres > 1": "degrees",
		`display.billboard == "centre"`: "center", `any(equipment.items, .slot == "haed")`: "head",
	} {
		_, err := Compile[Subject](source)
		if advice := hint.Of(err); err == nil || !strings.HasPrefix(advice, hint.DidYouMean(near+"x", []string{near})) || strings.Contains(err.Error(), "struct") {
			t.Errorf("%s: %v; %s", source, err, advice)
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	for _, source := range []string{`type == "pig" && drawn.y > 3`, "display.now.scale.x > 2"} {
		f, _ := Compile[Subject](source)
		s := Subject{Entity: model.Entity{Type: "pig", Display: new(model.Display)}}
		b.Run(source, func(b *testing.B) {
			for b.Loop() {
				if _, err := f.Match(&s); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
