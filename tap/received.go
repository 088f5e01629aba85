package tap

import "ticktap/replay/record"

// Received returns how many bytes from the server have been recorded, and whether the connection is still open.
func (c *Conn) Received() (bytes int64, open bool) {
	c.recorder.mu.Lock()
	defer c.recorder.mu.Unlock()
	return c.queued[record.ToClient], !c.closed
}
