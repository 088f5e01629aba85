package event

// LoggedKind is what a line of Unreal's log tells of.
type LoggedKind string

// The kinds of line. They are also the names of the packets.
const (
	// ClientError is a correction as the client takes it. ServerError is one bad move, and many of those share a correction.
	ClientError LoggedKind = "client_error"
	ServerError LoggedKind = "server_error"
	ClientMove  LoggedKind = "client_move"
	ServerMove  LoggedKind = "server_move"
	Rollback    LoggedKind = "rollback"
	PhysicsSnap LoggedKind = "hard_snap"
	MovesFull   LoggedKind = "saved_moves_full"
	MoveExpired LoggedKind = "stamp_expired"
	ModeChange  LoggedKind = "mode"
	// These three give the value of a console variable that turns other lines on.
	LogsCorrections LoggedKind = "logs_corrections"
	LogsRollbacks   LoggedKind = "logs_rollbacks"
	LogsSnaps       LoggedKind = "logs_hard_snaps"
	EngineVersion   LoggedKind = "version"
)

// LoggedKinds lists them all.
func LoggedKinds() []LoggedKind {
	return []LoggedKind{
		ClientError, ServerError, ClientMove, ServerMove, Rollback, PhysicsSnap, MovesFull, MoveExpired, ModeChange,
		LogsCorrections, LogsRollbacks, LogsSnaps, EngineVersion,
	}
}

// Logged is a message of Unreal's log. Distances are centimetres. What it doesn't give,
// or gives as no finite number, is nil. What a pointer leads to never changes.
type Logged struct {
	What LoggedKind `json:"what"`
	// Actor is a name in the writer's own world, and Base what the actor stands on. Neither has its path.
	Actor string `json:"actor,omitzero"`
	Base  string `json:"base,omitzero"`
	Mode  string `json:"mode,omitzero"`
	// Stamp is the client's time of a move, in seconds. Late is how far an expired one was behind.
	Stamp *float64 `json:"stamp,omitzero"`
	Late  *float64 `json:"late,omitzero"`
	// Client and Server are where each side had the actor after that move.
	Client     *Vec     `json:"client,omitzero"`
	Server     *Vec     `json:"server,omitzero"`
	Distance   *float64 `json:"distance,omitzero"`
	SavedMoves *float64 `json:"saved_moves,omitzero"`
	// Warning is true for an expired stamp that the engine takes seriously.
	Warning bool   `json:"warning,omitzero"`
	On      bool   `json:"on,omitzero"`
	Version string `json:"version,omitzero"`
}

// Kind implements [Event].
func (*Logged) Kind() string { return "logged" }
