"""YAML as people write it: read with positions, checked by a schema, and changed in place."""
