package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"iter"
	"math"
	"slices"
	"time"

	"example.com/router/store"
)

// A Filter selects a part of the ledger. A zero field selects all.
type Filter struct {
	Project string
	Since   time.Time
}

func (f Filter) sinceMillis() int64 {
	if f.Since.IsZero() {
		return math.MinInt64
	}
	return f.Since.UnixMilli()
}

// ReadSums passes each sum of a view to visit, which must not keep the pointer or
// use the database. [Ever] cannot be read since a time.
func ReadSums(ctx context.Context, db store.Querier, view View, f Filter, visit func(*Sum)) error {
	whole := f.Since // the start of the first whole period
	if start := f.Since.Truncate(view.period()); start.Before(f.Since) {
		whole = start.Add(view.period())
		if err := readPartOfPeriod(ctx, db, view, f, whole, visit); err != nil {
			return err
		}
	}
	firstDay := Filter{Since: whole.Truncate(day)}.sinceMillis()
	reader := sumReader{labels: map[string]*Label{}}
	return store.Each(ctx, db, func(rows *sql.Rows) error {
		var project string
		var body sql.RawBytes
		if err := rows.Scan(&project, &body); err != nil {
			return err
		}
		return reader.read(body, func(s *Sum) {
			if whole.IsZero() || !s.Time.Before(whole) {
				s.Project = project
				visit(s)
			}
		})
	}, `SELECT project, body FROM sums WHERE view = ? AND day >= ? AND (?3 = '' OR project = ?3) ORDER BY day, project`,
		view, firstDay, f.Project)
}

// readPartOfPeriod makes sums from the bills themselves, from the filter's time on.
func readPartOfPeriod(
	ctx context.Context, db store.Querier, view View, f Filter, before time.Time, visit func(*Sum),
) error {
	bills, err := store.All(ctx, db, scanBill,
		selectBills+`WHERE ended >= ? AND began < ? AND (?3 = '' OR project = ?3)`,
		f.Since.UnixMilli(), before.UnixMilli(), f.Project)
	for _, b := range bills {
		for s := range b.Sums() {
			if reduced, ok := view.reduce(s); ok && !s.Time.Before(f.Since) && s.Time.Before(before) {
				visit(&reduced)
			}
		}
	}
	return err
}

const (
	selectBills = `SELECT id, project, session, kind, body FROM bills `
	isWork      = ` kind IN ('turn', 'agent') `
)

func scanBill(rows *sql.Rows) (*Bill, error) {
	b := &Bill{}
	var body sql.RawBytes
	if err := rows.Scan(&b.ID, &b.Project, &b.Session, &b.Kind, &body); err != nil {
		return nil, err
	}
	return b, damaged("bill "+b.ID, b.decode(body))
}

// OfSession returns the bills of a session, oldest first.
func OfSession(ctx context.Context, db store.Querier, session string) ([]*Bill, error) {
	return store.All(ctx, db, scanBill, selectBills+`WHERE session = ? AND session != '' ORDER BY began`, session)
}

// OfTasks returns the bills of the tasks with some IDs, less any that has none.
func OfTasks(ctx context.Context, db store.Querier, ids []string) ([]*Bill, error) {
	headings := make([]Heading, len(ids))
	for i, id := range ids {
		headings[i].key = keyOf(id)
	}
	return load(ctx, db, headings)
}

// Costliest returns the n turns and sub-agents of the filter's project that cost
// most when they were recorded.
func Costliest(ctx context.Context, db store.Querier, f Filter, n int) ([]*Bill, error) {
	return store.All(ctx, db, scanBill,
		selectBills+`INDEXED BY bills_cost WHERE project = ? AND began >= ? AND`+isWork+`ORDER BY cost DESC LIMIT ?`,
		f.Project, f.sinceMillis(), n)
}

// Span returns when the first turn or sub-agent that a filter selects began, and
// when the last one did. Both are zero if there is none.
func Span(ctx context.Context, db store.Querier, f Filter) (first, last time.Time, err error) {
	const query = `SELECT began FROM bills INDEXED BY bills_time
		WHERE ended >= ?1 AND (?2 = '' OR project = ?2) AND` + isWork + `ORDER BY ended `
	var span [2]time.Time
	for i, order := range []string{"ASC", "DESC"} {
		millis, found, err := store.First(ctx, db, store.Column[int64], query+order+` LIMIT 1`, f.sinceMillis(), f.Project)
		if err != nil || !found {
			return first, last, err
		}
		span[i] = time.UnixMilli(millis)
	}
	return span[0], span[1], nil
}

// A Heading names a bill without holding its requests.
type Heading struct {
	Session string
	Kind    Kind
	key     int64
	began   int64
}

// Headings lists the bills that a filter selects and that have requests, oldest
// first. With a limit above zero it lists only that many of the latest.
func Headings(ctx context.Context, db store.Querier, f Filter, limit int) ([]Heading, error) {
	if limit <= 0 {
		limit = -1
	}
	headings, err := store.All(ctx, db, func(rows *sql.Rows) (h Heading, err error) {
		err = rows.Scan(&h.key, &h.Session, &h.Kind, &h.began)
		return h, err
	}, `SELECT key, session, kind, began FROM bills
		WHERE ended >= ?1 AND began >= ?1 AND (?2 = '' OR project = ?2) AND requests > 0 ORDER BY ended DESC LIMIT ?3`,
		f.sinceMillis(), f.Project, limit)
	slices.SortFunc(headings, Heading.compare)
	return headings, err
}

// compare puts bills in the order in which they began. Of those that began
// together, a turn comes before its sub-agents.
func (h Heading) compare(other Heading) int {
	return cmp.Or(cmp.Compare(h.began, other.began), cmp.Compare(other.Kind, h.Kind), cmp.Compare(h.key, other.key))
}

// Pages yields the bills of some headings, a few at a time and in their order, less
// any that have gone. It ends after an error.
func Pages(ctx context.Context, db store.Querier, headings []Heading) iter.Seq2[[]*Bill, error] {
	const pageSize = 200
	return func(yield func([]*Bill, error) bool) {
		for page := range slices.Chunk(headings, pageSize) {
			if bills, err := load(ctx, db, page); !yield(bills, err) || err != nil {
				return
			}
		}
	}
}

func load(ctx context.Context, db store.Querier, headings []Heading) ([]*Bill, error) {
	keys := make([]int64, len(headings))
	for i, h := range headings {
		keys[i] = h.key
	}
	list, err := json.Marshal(keys)
	if err != nil {
		return nil, err
	}
	return store.All(ctx, db, scanBill, `SELECT b.id, project, session, kind, body
		FROM json_each(?) AS list CROSS JOIN bills AS b ON b.key = list.value ORDER BY list.key`, string(list))
}
