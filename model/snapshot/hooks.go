package snapshot

import (
	"ticktap/model"
	"ticktap/model/body"
	"ticktap/model/event"
	"ticktap/model/internal/predict"
	"ticktap/model/internal/seen"
	"ticktap/model/snapshot/internal/client"
)

// detector is one rule. It owns all its state, and implements only the hooks that it needs.
// State for each entity goes in a slot.Table, under the entity's Key.
type detector interface {
	// clone returns a copy that shares nothing which either side will change.
	clone() detector
}

// env is what a hook works with: a client and its predicted player to read, and a ledger to write to.
// A rule keeps neither, because its clone gets others.
type env struct {
	client *client.Client
	player *predict.Player
	ledger *model.Ledger
	// seen has the real client's frames, and held the stalls that wait for them.
	seen *seen.Log
	held heldStalls
	// toldOfPrediction is true once the game has sent a predicted position or a correction.
	toldOfPrediction bool
}

type (
	// arrivingHook runs before a snapshot has changed anything.
	arrivingHook interface {
		arriving(in *env, a *client.Arrival)
	}
	// clockedHook runs once a new stamp has moved the client's clock, before the entities change.
	clockedHook interface {
		clocked(in *env, a *client.Arrival)
	}
	// appliedHook runs after all of a snapshot.
	appliedHook interface {
		applied(in *env, a *client.Arrival)
	}
	// removingHook runs just before an entity goes.
	removingHook interface {
		removing(in *env, e *client.Entity)
	}
	// movedHook runs after each update to an entity's motion, so it must be quick.
	movedHook interface {
		moved(in *env, a *client.Arrival, m *client.Move)
	}
	// snappedHook runs for a step that was too long to blend.
	snappedHook interface {
		snapped(in *env, e *client.Entity, s client.Snap)
	}
	// bodyUpdatedHook runs after a remote body's spring has taken a new state.
	bodyUpdatedHook interface {
		bodyUpdated(in *env, a *client.Arrival, e *client.Entity, o body.Outcome)
	}
	// samplingHook runs before a message of a sparse stream adds to an entity's buffer.
	samplingHook interface {
		sampling(in *env, a *client.Arrival, e *client.Entity)
	}
	// correctedHook runs when an acknowledgement puts the predicted player elsewhere, or the engine reports a correction.
	correctedHook interface {
		diverged(in *env, p *event.Packet, d predict.Divergence)
		reported(in *env, p *event.Packet, c *event.Correction)
	}
	// frameHook runs for each frame of the real client, which may be well after its time.
	frameHook interface {
		frame(in *env, f *frame)
	}
	// advancedHook runs when time has passed, and so before each packet, and again after it.
	advancedHook interface {
		advanced(in *env)
	}
	// tickHook runs after each tick. The ticks of a long silence come as one, once no rule is waiting for time to pass.
	tickHook interface {
		tick(in *env, t *client.Tick) (waiting bool)
	}
	// restartingHook runs before the client drops its clock and its buffers.
	restartingHook interface {
		restarting(in *env)
	}
	// endHook runs after the last packet, to settle what was waiting for more evidence.
	endHook interface {
		end(in *env)
	}
	// describeHook adds what a rule knows to an entity that is being shown. It must change nothing else.
	describeHook interface {
		describe(in *env, e *client.Entity, v *model.Entity)
	}
)

// hooks holds, for each hook, the rules that implement it.
type hooks struct {
	arriving    []arrivingHook
	clocked     []clockedHook
	applied     []appliedHook
	removing    []removingHook
	moved       []movedHook
	snapped     []snappedHook
	bodyUpdated []bodyUpdatedHook
	sampling    []samplingHook
	corrected   []correctedHook
	frame       []frameHook
	advanced    []advancedHook
	tick        []tickHook
	restarting  []restartingHook
	end         []endHook
	describe    []describeHook
}

func hooksOf(rules []detector) hooks {
	return hooks{
		arriving:    implementing[arrivingHook](rules),
		clocked:     implementing[clockedHook](rules),
		applied:     implementing[appliedHook](rules),
		removing:    implementing[removingHook](rules),
		moved:       implementing[movedHook](rules),
		snapped:     implementing[snappedHook](rules),
		bodyUpdated: implementing[bodyUpdatedHook](rules),
		sampling:    implementing[samplingHook](rules),
		corrected:   implementing[correctedHook](rules),
		frame:       implementing[frameHook](rules),
		advanced:    implementing[advancedHook](rules),
		tick:        implementing[tickHook](rules),
		restarting:  implementing[restartingHook](rules),
		end:         implementing[endHook](rules),
		describe:    implementing[describeHook](rules),
	}
}

func implementing[Hook any](rules []detector) (found []Hook) {
	for _, r := range rules {
		if h, ok := r.(Hook); ok {
			found = append(found, h)
		}
	}
	return found
}
