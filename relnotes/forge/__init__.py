"""What differs between forges: their addresses, tokens and APIs."""
