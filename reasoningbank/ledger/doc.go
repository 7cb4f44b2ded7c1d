// Package ledger keeps what each request to a model was billed for. It stores
// quantities and no text, and prices them when they are read.
//
// A [Bill] holds the requests of one task, or one expense of the router's own.
// Resumed and forked sessions repeat requests, so each belongs to the first bill
// that claims it. A task whose requests are unknown keeps the cost that was
// recorded with it.
//
// Every write also keeps running sums, in several views. A [Sum] adds up requests
// that have the same [Label], and so the same price for each token. The sums of one
// day and project are one row, so that a year is read in a few hundred rows.
package ledger
