// Reader reads its input into memory with no copying, and does nothing with it.
package main

import (
	"io"
	"os"
)

func main() {
	_, _ = io.ReadFull(os.Stdin, make([]byte, 16<<20)) // the input is shorter
}
