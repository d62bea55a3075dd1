// Package schema holds the database's migrations, one file per subject.
//
// A migration runs on a database that holds mail, beside nodes of the release before it, and on every older backup
// that is restored. So:
//
//   - A released file is frozen, and a test holds its digest. Each change is a new file, with the next number.
//   - A file is one transaction, which keeps its locks to the end. It does only what takes no longer on a large table,
//     such as adding a column with a constant default.
//   - Longer work goes in a later file, marked NO TRANSACTION. By then the nodes of the former release are stopping,
//     but their last writes may come after a backfill has passed, so the code must cope with a row that it missed.
//   - A backfill goes by batches of the primary key, in a DO block that commits after each.
//   - An index on an existing table is made with CREATE INDEX CONCURRENTLY, after DROP INDEX CONCURRENTLY IF EXISTS,
//     since a failed try leaves an invalid one.
//   - A NO TRANSACTION file can run again from its top, wherever it stopped, and skips the rows that are done. A
//     statement that waits two seconds for a lock fails, and its file is tried again.
package schema

import "embed"

// Files are the goose migrations.
//
//go:embed *.sql
var Files embed.FS
