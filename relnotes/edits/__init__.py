"""What people wrote for a release, in `.relnotes/`."""
