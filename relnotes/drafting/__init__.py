"""Making the first text of written notes: from the titles, or through a writer."""
