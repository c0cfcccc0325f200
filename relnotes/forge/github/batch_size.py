"""How much one GraphQL query asks for."""

# Each try costs up to GitHub's 10 s of the run's time to wait.
_MOST_FAILED_GROWTHS = 5


class BatchSize:
    """Halves after a fault and doubles after an answer, but not to a size that keeps failing."""

    def __init__(self, largest: int) -> None:
        self.value = largest
        self._largest = largest
        self._has_just_grown = False
        self._failed_growths = 0  # in a row

    def shrink(self) -> None:
        """Take note of a query that failed."""
        self.value = max(1, self.value // 2)
        if self._has_just_grown:
            self._failed_growths += 1
        self._has_just_grown = False
        if self._failed_growths == _MOST_FAILED_GROWTHS:
            self._largest = self.value
            self._failed_growths = 0

    def grow(self) -> None:
        """Take note of a query that was answered."""
        if self._has_just_grown:
            self._failed_growths = 0
        self._has_just_grown = self.value < self._largest
        self.value = min(self._largest, self.value * 2)
