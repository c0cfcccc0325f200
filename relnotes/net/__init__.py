"""HTTP with bounded time and retries. Only `transport` imports httpx."""
