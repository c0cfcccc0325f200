"""The config: its definition, reading it with positions, and the presets."""
