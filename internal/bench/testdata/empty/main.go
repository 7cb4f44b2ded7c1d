// Empty is the floor that whole processes are measured against.
package main

func main() {}
