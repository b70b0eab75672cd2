package store

// ErrStatementFailed wraps the cause of a statement that failed though the
// database was reached, as on a full disk. An operator has to act, so it is
// logged as an error. It also matches ErrUnreachable, because a caller can only
// try again later.
var ErrStatementFailed error = statementFailed{}

type statementFailed struct{}

func (statementFailed) Error() string { return "a database statement failed" }
func (statementFailed) Unwrap() error { return ErrUnreachable }
