"""The native module's clrt::query, under a name that can have stubs of its own."""

from clrt._native.query import *  # noqa: F403
