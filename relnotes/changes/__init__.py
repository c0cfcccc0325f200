"""From commits to changes, and which of them a release ships."""
