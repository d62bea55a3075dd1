// Package durable changes the names in a folder so that a power cut cannot undo it.
package durable

import (
	"errors"
	"os"
	"path/filepath"
)

// Rename is os.Rename within one folder.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(to))
}

// SyncDir writes a folder's list of names to the disk.
func SyncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
