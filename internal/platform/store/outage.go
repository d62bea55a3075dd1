package store

import (
	"errors"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// The classes of SQLSTATE that speak of the server and not of the query: connection exception, insufficient
// resources, and operator intervention.
var outageClasses = []string{"08", "53", "57"}

// Unavailable reports whether err says that the database is away, full or too slow, so that a later try may succeed.
func Unavailable(err error) bool {
	if _, unreachable := errors.AsType[*pgconn.ConnectError](err); unreachable {
		return true
	}
	if failure, answered := errors.AsType[*pgconn.PgError](err); answered {
		return slices.ContainsFunc(outageClasses, func(class string) bool { return strings.HasPrefix(failure.Code, class) })
	}
	_, cut := errors.AsType[net.Error](err) // as is a context's deadline
	return cut || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}

// LockedOut reports whether err says that a lock was not given in time, or would have deadlocked.
func LockedOut(err error) bool {
	const lockNotAvailable = "55P03"
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (failure.Code == lockNotAvailable || failure.Code == deadlockDetected)
}
