package engine

import "example.com/router/internal/privacy"

type user = shared

// ErrExcluded is going: use [privacy.ErrExcluded].
var ErrExcluded = privacy.ErrExcluded
