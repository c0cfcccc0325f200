"""Guessing missing labels, by rules and by learnt weights."""
