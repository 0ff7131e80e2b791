"""Gradient descent, as both networks use it."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor

from spinshelf_engine.domain.progress import Progress


def descend(
    rates: list[tuple[Iterable[Tensor], float]],
    loss: Callable[[], Tensor],
    steps: int,
    stage: str,
    progress: Progress,
) -> None:
    """Each set of parameters has its own learning rate, which falls evenly to 0."""
    optimiser = torch.optim.AdamW([{"params": parameters, "lr": rate} for parameters, rate in rates])
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 - step / steps)
    for step in range(steps):
        progress(stage, step, steps)
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
        schedule.step()
