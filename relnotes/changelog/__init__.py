"""Reading changelogs, and writing releases into them."""
