"""HTTP with bounded time and retries. The only place that uses httpx."""
