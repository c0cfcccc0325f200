"""`relnotes digest`: a period's work by person, from history or from a roll-up issue."""
