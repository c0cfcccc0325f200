"""How much input is taken. Each limit is far above real use; docs/limits.md lists them."""

# Bytes
FILE = 50_000_000
PULLS_FILE = 250_000_000
ANSWER = 100_000_000
WRITER_OUTPUT = 10_000_000

# Characters
YAML = 5_000_000  # outside comment lines
MESSAGE = 5_000_000
TITLE = 10_000
BODY = 2_000_000

YAML_DEPTH = 40
YAML_VALUES = 250_000

WRITER_SECONDS = 1_800  # for one answer; a model on a CPU writes a few words a second
