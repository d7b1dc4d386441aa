from collections.abc import Callable

from movierec.core.jobs.services import Progress


def stage(progress: Progress, name: str, start: float, end: float = 1) -> Callable[[float], None]:
    """Reports the share done of one stage, which takes the whole job from `start` to `end`."""
    return lambda share: progress(name, start + (end - start) * share)
