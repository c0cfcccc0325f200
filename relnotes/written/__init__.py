"""Written notes: Markdown with citations, read, changed in place, and made into an outline."""
