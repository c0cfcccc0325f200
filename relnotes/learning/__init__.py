"""Training a guesser on a project's own labels. The only place that uses scikit-learn."""
