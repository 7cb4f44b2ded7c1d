package store

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// The faults that a user can do something about.
var (
	ErrBusy     = errors.New("the bank is locked by another process")
	ErrDamaged  = errors.New("the bank is damaged")
	ErrFull     = errors.New("the disk is full")
	ErrNewer    = errors.New("the bank was written by a newer router")
	ErrReadOnly = errors.New("the bank cannot be written")
)

// Classify wraps an error from SQLite in the fault above that it stands for, if
// there is one. This package's functions have already done so.
func Classify(err error) error {
	cause, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	var fault error
	switch cause.Code() & 0xff { // without the extended code
	case codes.SQLITE_BUSY, codes.SQLITE_LOCKED, codes.SQLITE_PROTOCOL:
		fault = ErrBusy
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		fault = ErrDamaged
	case codes.SQLITE_FULL:
		fault = ErrFull
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_PERM:
		fault = ErrReadOnly
	}
	if fault == nil || errors.Is(err, fault) {
		return err
	}
	return fmt.Errorf("%w: %w", fault, err)
}
