package harness

import "time"

// Socket is a peer's end of a real connection.
type Socket struct {
	Read  func() ([]byte, error)
	Write func(messages ...[]byte) error
	// HangUp must make Read fail.
	HangUp func()
}

// Run plays a peer at rate ticks a second, until it is finished or something
// fails. Then it hangs up, and returns once the reading has stopped.
func (s Socket) Run(p Peer, rate int) error {
	in := s.listen()
	defer func() {
		s.HangUp()
		for open := true; open; {
			_, open = <-in.messages
		}
	}()

	var first time.Time
	for next := (pace{rate: rate}); !p.Finished(); {
		var tick <-chan time.Time
		if p.Ticking() {
			// A late join would put the client's ticks on the server's for good,
			// so the earliest answer sets the phase.
			if start := time.Now().Add(p.FirstTick()); first.IsZero() || start.Before(first) {
				first = start
			}
			tick = time.After(time.Until(first.Add(next.due())))
		}
		var messages [][]byte
		var err error
		select {
		case data, open := <-in.messages:
			if !open {
				return in.err
			}
			messages, err = p.Hear(data)
		case <-tick:
			next.ticks++
			messages, err = p.Tick()
		}
		if err != nil {
			return err
		}
		if err := s.Write(messages...); err != nil {
			return err
		}
	}
	return nil
}

// inbox lets a peer wait for a message and its next tick at once.
type inbox struct {
	// messages is closed when a read fails. err then says why.
	messages chan []byte
	err      error
}

func (s Socket) listen() *inbox {
	in := &inbox{messages: make(chan []byte)}
	go func() {
		defer close(in.messages)
		for {
			var data []byte
			if data, in.err = s.Read(); in.err != nil {
				return
			}
			in.messages <- data
		}
	}()
	return in
}
