package engine

import "example.com/router/internal/privacy"

// Gate returns the gate that all text passes before it is stored, offered,
// judged or sent. It looks at the disk when it is first asked about an excluded
// folder, so keep it for the length of a job.
func (e *Engine) Gate() *privacy.Gate {
	c, err := e.Config()
	return privacy.New(privacy.Rules{
		Exclude:    c.Exclude,
		Unreadable: c.ExcludeUnreadable || err != nil,
		Off:        !c.Enabled,
		Home:       e.UserHome,
		Getenv:     e.Getenv,
	})
}

// MayRecord returns why nothing may be kept of work in the working folder, or
// nil if it may.
func (e *Engine) MayRecord() error {
	if _, err := e.Config(); err != nil {
		return err
	}
	return e.Gate().Check(e.Dir)
}
