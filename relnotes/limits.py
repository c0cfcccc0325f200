"""How much input is taken. Each limit is far above real use; docs/commands.md lists them."""

# Characters
MESSAGE = 5_000_000
