package phases

import (
	"math"
	"slices"

	"example.com/router/internal/varint"
	"example.com/router/routing"
	"example.com/router/trajectories/intent"
	"example.com/router/trajectories/intent/linear"
)

// LabelsPerRound is how many labels one round of a [Refit] takes.
const LabelsPerRound = 500

const (
	// maxRounds bounds a refit, however many labels there are. Older ones still vote
	// as neighbours.
	maxRounds = 8

	// examplesPerRound is about how many of the shipped examples a round fits beside its labels.
	examplesPerRound = 400

	// maxFeatures bounds the weights, which are read for each prompt.
	maxFeatures = 6000

	// maxLabelText is how many bytes of a labelled text are learned from.
	maxLabelText = 600
)

// A Label is a past task and what is known of its phase.
type Label struct {
	ID    int64 // higher for a newer task
	Text  string
	Votes Votes
}

// A Refit fits the model again, to the shipped examples together with a user's labels.
// It starts from the shipped weights, so nothing stays of a label that is gone.
//
// It works in rounds, each under a tenth of a second long, and may be stored between
// them. A round takes the next labels, newest first, and a fresh share of the examples,
// which hold in place what the labels do not speak of. The zero value is at its start.
type Refit struct {
	// Version is for the caller to note which labels the refit is of.
	Version int64

	rounds int
	oldest int64 // the ID of the last label taken
	done   bool
	draft  Learned
}

// Done reports whether the last round has been run.
func (r *Refit) Done() bool { return r.done }

// Before returns the ID below which the labels of the next round are.
func (r *Refit) Before() int64 {
	if r.rounds == 0 {
		return math.MaxInt64
	}
	return r.oldest
}

// Round fits up to [LabelsPerRound] labels, which are ordered newest first. Fewer end
// the refit. The last round returns the result, and the others nil.
func (r *Refit) Round(labels []Label) (*Learned, error) {
	if len(labels) > 0 {
		if err := r.fit(labels); err != nil {
			return nil, err
		}
		r.oldest = labels[len(labels)-1].ID
	}
	r.rounds++
	if len(labels) == LabelsPerRound && r.rounds < maxRounds {
		return nil, nil
	}
	result := r.draft
	*r = Refit{Version: r.Version, done: true}
	return &result, nil
}

func (r *Refit) fit(labels []Label) error {
	start := r.draft.table()
	phases := r.draft.phases()
	for _, label := range labels {
		phases = label.Votes.appendVoted(phases)
	}
	phases = phases[:min(len(phases), intent.PhaseCount+maxOwnPhases)]

	var samples []linear.Sample
	for _, label := range labels {
		samples = append(samples, label.samples(phases)...)
	}
	if len(samples) == 0 {
		return nil
	}
	examples, err := r.examples(phases)
	if err != nil {
		return err
	}

	// Later rounds hold older labels, and take smaller steps.
	schedule := linear.Schedule{Passes: 6, Rate: 0.7, Dropout: 0.2, Decay: 0.01}
	schedule.Rate /= math.Sqrt(float64(1 + r.rounds))
	trainer := linear.NewTrainer(len(phases), start)
	trainer.Fit(append(samples, examples...), schedule)
	r.draft = Learned{own: phases[intent.PhaseCount:], rows: trainer.Table(maxFeatures).Rows}
	return nil
}

// examples returns this round's share of the shipped examples, which is even over the phases.
func (r *Refit) examples(phases []routing.Phase) ([]linear.Sample, error) {
	all, err := intent.Examples()
	if err != nil {
		return nil, err
	}
	var samples []linear.Sample
	stride := len(all) / examplesPerRound
	for i := r.rounds % stride; i < len(all); i += stride {
		prompt := intent.Read(all[i].Text)
		samples = append(samples, linear.Sample{
			Features:   prompt.Features(),
			Base:       extend(prompt.Scores(), len(phases)),
			Likelihood: linear.Label(slices.Index(phases, all[i].Phase), len(phases), 0),
			Weight:     1,
		})
	}
	return samples, nil
}

// samples returns what a label teaches: one sample for each phase that has votes.
func (l Label) samples(phases []routing.Phase) []linear.Sample {
	source, shares := l.Votes.shares()
	prompt := intent.Read(l.Text[:min(len(l.Text), maxLabelText)])
	scores := prompt.Scores()
	base := extend(scores, len(phases))
	for _, phase := range source.blind {
		// Were these to lose each time, they would fade away however often they occur.
		const never = -30
		base[slices.Index(phases, phase)] = never
	}

	var samples []linear.Sample
	for i, phase := range phases {
		// A turn that says "yes" is stored under the phase that it carried on.
		if shares[phase] == 0 || phase != routing.Continue && assents(prompt, scores) {
			continue
		}
		samples = append(samples, linear.Sample{
			Features:   prompt.Features(),
			Base:       base,
			Likelihood: linear.Label(i, len(phases), source.doubtOf(i)),
			Weight:     source.trust * shares[phase],
		})
	}
	return samples
}

// MarshalBinary encodes r.
func (r *Refit) MarshalBinary() ([]byte, error) {
	w := varint.Writer{format}
	w.Int(r.Version)
	if !r.done {
		w.Uint(uint64(r.rounds))
		w.Int(r.oldest)
		r.draft.write(&w)
	}
	return w, nil
}

// UnmarshalBinary decodes what [Refit.MarshalBinary] made.
func (r *Refit) UnmarshalBinary(data []byte) error {
	*r = Refit{}
	if len(data) == 0 || data[0] != format {
		return nil
	}
	reader := varint.NewReader(data[1:])
	r.Version = reader.Int()
	r.done = reader.Len() == 0
	if !r.done {
		rounds := reader.Uint()
		reader.Require(rounds < maxRounds)
		r.rounds = int(rounds % maxRounds)
		r.oldest = reader.Int()
		r.draft.read(reader)
	}
	return reader.End()
}
