package teamsync

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"example.com/router/reasoningbank"
)

// Options are the choices of [Project.Enable]. One that is left out stays as it was.
type Options struct {
	Name  string    // the project's team-wide name; at first, [DefaultName]
	Label string    // tells apart the members that share a role
	Since time.Time // earlier work stays at home; at first, the start of today

	ReceiveOnly *bool
	Text        *bool // send tasks, paths and lessons as well as numbers
	Named       *bool // let the team's report show this source by name
}

// Enable opts the project in to syncing with this server and no other. It sends
// nothing. The next sync goes through every record again.
func (p Project) Enable(ctx context.Context, s *Server, opts Options) error {
	if err := p.Gate.Check(p.Root); err != nil {
		return err
	}
	who, err := s.identify(ctx)
	if err != nil {
		return err
	}
	return p.locked(ctx, func(l *link) error {
		name, err := p.teamName(ctx, l, opts.Name)
		if err != nil {
			return err
		}
		source := l.sourceFor(who.Role, opts.Label)
		if err := checkName("source", source); err != nil {
			return err
		}
		if err := p.rejoin(ctx, l, who.Team, name, source); err != nil {
			return err
		}
		l.choose(opts, p.Now())
		l.Team = who.Team
		l.Project = name
		l.Role = who.Role
		l.Source = source
		l.Writer = cmp.Or(l.Writer, rand.Text())
		if _, err := l.meet(ctx, s); err != nil {
			return err
		}
		return p.save(ctx, l)
	})
}

// Name returns the project's team-wide name, whether or not sync is on.
func (p Project) Name(ctx context.Context) (string, error) {
	l, err := p.load(ctx)
	if err != nil {
		return "", err
	}
	return p.teamName(ctx, l, "")
}

// teamName returns the name that was given, or else the one in use, or the default.
func (p Project) teamName(ctx context.Context, l *link, given string) (string, error) {
	if name := cmp.Or(given, l.Project); name != "" {
		return name, checkName("project", name)
	}
	return DefaultName(ctx, p.Root)
}

// sourceFor returns the source of a role. With no label, the one in use stays.
func (l *link) sourceFor(role, label string) string {
	switch {
	case label != "":
		return role + "/" + label
	case l.Role == role:
		return l.Source
	}
	return role
}

// rejoin drops what a link knows of a log that it is about to leave.
func (p Project) rejoin(ctx context.Context, l *link, team, project, source string) error {
	switch {
	case l.Team == "":
		return nil
	case l.Team != team || l.Project != project:
		// These are other people: no consent carries over, and the old ones could no
		// longer have their records erased from this bank.
		for name := range l.Peers {
			if _, err := p.removeAllOf(ctx, name); err != nil {
				return err
			}
		}
		l.Peers = map[string]peer{}
		l.Enabled = false
	case l.Source != source:
		l.Since = p.Now() // what went up under the old name would count twice
	default:
		return nil
	}
	l.Head = 0
	l.Gaps = 0
	l.Lessons = map[string]bool{}
	return p.Bank.Update(ctx, func(tx *reasoningbank.Tx) error { return tx.SetState(p.sentName(), nil) })
}

// choose applies the user's choices to a link and enables it.
func (l *link) choose(opts Options, now time.Time) {
	set := func(field, choice *bool) {
		if choice != nil {
			*field = *choice
		}
	}
	wasSending := l.Enabled && !l.ReceiveOnly
	if !l.Enabled {
		l.Text = false
		l.Named = false
		l.EnabledAt = now.UTC()
	}
	set(&l.ReceiveOnly, opts.ReceiveOnly)
	set(&l.Text, opts.Text)
	set(&l.Named, opts.Named)
	if !opts.Since.IsZero() {
		l.Since = opts.Since
	} else if !wasSending {
		l.Since = startOfDay(now)
	}
	l.Enabled = true
	l.Failure = ""
	l.Pushed = 0
	for _, peer := range l.Peers {
		clear(peer.Cursors)
	}
}

func startOfDay(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, t.Location())
}

// Disable opts the project out. What was exchanged stays where it is.
func (p Project) Disable(ctx context.Context) error {
	return p.locked(ctx, func(l *link) error {
		l.Enabled = false
		return p.save(ctx, l)
	})
}
