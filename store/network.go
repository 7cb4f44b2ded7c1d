package store

// NetworkFileSystem returns the name of the network file system that holds dir, such
// as "NFS", or "" if it is local. A database is not safe on one: SQLite's write-ahead
// log needs memory that all its users share, which other machines cannot.
func NetworkFileSystem(dir string) (string, error) { return networkFileSystem(dir) }
