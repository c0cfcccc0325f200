"""YAML as people type it: read with positions, and typed by a schema."""
