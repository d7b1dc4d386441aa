"""Progress for commands, on stderr."""

import sys
import time


class ConsoleProgress:
    """Prints each new stage, and how far a long one has come every few seconds."""

    def __init__(self) -> None:
        self.stage = ""
        self.printed_at = 0.0

    def __call__(self, stage: str, share: float) -> None:
        now = time.monotonic()
        if stage != self.stage or now - self.printed_at > 2:
            self.stage, self.printed_at = stage, now
            print(f"{share:4.0%}  {stage}", file=sys.stderr, flush=True)
