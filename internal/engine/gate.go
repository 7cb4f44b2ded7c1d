package engine

import "example.com/router/internal/privacy"

// Gate returns the gate that all text passes before it is stored, offered,
// judged or sent. It lasts until the config is read again.
func (e *Engine) Gate() *privacy.Gate {
	if gate := e.gate.Load(); gate != nil {
		return gate
	}
	c, err := e.Config()
	gate := privacy.New(privacy.Rules{
		Exclude:    c.Exclude,
		Unreadable: c.ExcludeUnreadable || err != nil,
		Off:        !c.Enabled,
		Home:       e.UserHome,
		Getenv:     e.Getenv,
	})
	e.gate.Store(gate)
	return gate
}

// MayRecord returns why nothing may be kept of work in the working folder, or
// nil if it may.
func (e *Engine) MayRecord() error {
	if _, err := e.Config(); err != nil {
		return err
	}
	return e.Gate().Check(e.Dir)
}
