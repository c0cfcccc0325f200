"""Reading the repository. The only place that runs git, always in bulk."""
