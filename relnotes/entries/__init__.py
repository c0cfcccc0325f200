"""From changes to entries: titles, labels, bullets, sections and credit."""
