package reasoningbank

// Remove takes a trajectory or a lesson out and reports whether there was one.
// Unlike [Tx.Forget] it leaves no tombstone, so the record may be stored again.
func (tx *Tx) Remove(id string) (bool, error) {
	_, found, err := tx.remove(id)
	return found, err
}
