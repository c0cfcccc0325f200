"""From a range to a release, in two halves: `collect` reads, and `compose` decides."""
