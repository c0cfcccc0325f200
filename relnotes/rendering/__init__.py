"""From the model to text: Jinja, escaping, and Babel."""
