"""Draws the parts that several programs share out into named helpers."""

from engine.proposers.requests import Abstraction, AbstractionRequest


def abstract(request: AbstractionRequest) -> Abstraction:
    return Abstraction()
