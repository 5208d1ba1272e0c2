// The start of a harness: see common.h.

// The exit statuses.
enum { gone = 0, still_there = 1, cannot_run = 2 };
