"""What differs between forges. The only place that uses the network; one file a forge."""
