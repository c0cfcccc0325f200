"""The commands. The only place that prints; heavy modules load inside each command."""
