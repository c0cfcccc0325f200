"""The decisions, as functions of plain data: changes, labels, guesses, sections."""
