// Package prefault gets in one step the memory that a short-lived process would
// otherwise get a page at a time. Page faults are most of what such a process
// costs. Nothing here changes what a program does.
//
// Importing the package prepares the heap and the main goroutine's stack. It
// imports next to nothing, so that it is initialised before the large libraries.
package prefault

func init() {
	Stack()
	heap()
}

// Stack grows the calling goroutine's stack to what SQLite and encoding/json need.
// The runtime would double it four times on the way down, and each time look up
// every frame in tables that have not been paged in. At the top of a goroutine
// there is hardly a frame to look up.
func Stack() { frame(-1) }

// frame makes the runtime find room for a large frame. With a negative index it
// touches none of it.
//
//go:noinline
func frame(i int) byte {
	if i < 0 {
		return 0
	}
	var room [24 << 10]byte
	return room[i]
}
