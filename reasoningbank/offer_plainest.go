package reasoningbank

import (
	"context"
	"slices"

	"example.com/router/trajectories"
)

// FitFor returns those of some lessons that pass [Checkout.Vet], in their order.
// Where the bank holds the same advice in several forms, only one is ever offered. A
// chain of checks yields to its parts. A group of files is the lesson of its first
// member, worded from the side that was asked for.
func (b *Bank) FitFor(ctx context.Context, in Checkout, lessons []trajectories.Lesson) ([]trajectories.Lesson, error) {
	var fit []trajectories.Lesson
	seen := map[string]bool{}
	for _, l := range lessons {
		l, withheld := in.Vet(l)
		if withheld != "" {
			continue
		}
		forms, err := b.plainerForms(ctx, in, l)
		if err != nil {
			return nil, err
		}
		if len(forms) == 0 {
			forms = append(forms, l)
		}
		for _, form := range forms {
			if !seen[form.ID] {
				seen[form.ID] = true
				fit = append(fit, form)
			}
		}
	}
	return fit, nil
}

// plainerForms returns the vetted lessons that are offered in place of l, if any are.
func (b *Bank) plainerForms(ctx context.Context, in Checkout, l trajectories.Lesson) ([]trajectories.Lesson, error) {
	switch {
	case l.Kind == trajectories.LessonCheck && len(commandIn(l)) > 1:
		var parts []string
		for _, step := range commandIn(l) {
			parts = append(parts, step.fromTop())
		}
		return b.vettedByKey(ctx, in, l, parts)
	case l.Kind == trajectories.LessonTogether:
		group := slices.Sorted(slices.Values(l.Files))
		earlier, err := b.vettedByKey(ctx, in, l, group[:slices.Index(group, l.Files[0])])
		for _, other := range earlier {
			if slices.Equal(slices.Sorted(slices.Values(other.Files)), group) {
				other.Text = l.Text
				other.Files = l.Files
				return []trajectories.Lesson{other}, nil
			}
		}
		return nil, err
	}
	return nil, nil
}

// vettedByKey returns the lessons of l's project and kind that have one of some keys
// and pass [Checkout.Vet].
func (b *Bank) vettedByKey(ctx context.Context, in Checkout, l trajectories.Lesson, keys []string) (
	[]trajectories.Lesson, error,
) {
	var vetted []trajectories.Lesson
	for _, key := range keys {
		id := b.LessonID(trajectories.Lesson{Project: l.Project, Kind: l.Kind, Key: key})
		other, found, err := b.Lesson(ctx, id)
		if err != nil {
			return nil, err
		}
		if other, withheld := in.Vet(other); found && withheld == "" {
			vetted = append(vetted, other)
		}
	}
	return vetted, nil
}
