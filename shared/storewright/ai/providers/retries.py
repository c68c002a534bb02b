"""How often to try a step, and how long to wait in between."""

import random

from storewright.ai.providers.failures import Failure
from storewright.frozen import frozen


@frozen
class RetryPolicy:
    first_delay: float = 1.0
    attempts: int = 4
    longest_wait: float = 60.0

    def wait_after(self, failure: Failure, attempt: int) -> float | None:
        """Seconds to wait after this attempt (the first is 1), or None to give up."""
        # Trying sooner than the provider asked would only fail again.
        if not failure.retry or attempt >= self.attempts or failure.retry_after > self.longest_wait:
            return None
        back_off = self.first_delay * 2.0 ** (attempt - 1) * random.uniform(0.5, 1.0)
        return min(failure.retry_after + back_off, self.longest_wait)
