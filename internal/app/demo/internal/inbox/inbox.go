// Package inbox lets a demo's peer wait for a message and its next tick at once.
package inbox

// Inbox is the messages of one socket.
type Inbox struct {
	// Messages is closed when a read fails. Err then says why.
	Messages chan []byte
	Err      error

	hangUp func()
}

// Open reads until read fails, which hangUp must make it do.
func Open(read func() ([]byte, error), hangUp func()) *Inbox {
	in := &Inbox{Messages: make(chan []byte), hangUp: hangUp}
	go func() {
		defer close(in.Messages)
		for {
			var data []byte
			if data, in.Err = read(); in.Err != nil {
				return
			}
			in.Messages <- data
		}
	}()
	return in
}

// Close hangs up, and returns once the reading has stopped.
func (in *Inbox) Close() {
	in.hangUp()
	for open := true; open; {
		_, open = <-in.Messages
	}
}
