"""Runs Polars' queries on any OpenCL device: `lazy_frame.collect(engine=clrt.polars.Engine())`."""

from clrt.polars._engine import Engine
from clrt.polars._kept import to_device

__all__ = ["Engine", "to_device"]
