"""Putting notes beside text that people wrote: in a forge's release, and in a changelog."""
