"""Imports what every local worker needs, in the process that they are forked from."""

import gc

gc.disable()  # imports make many objects and little garbage

import distributed.worker  # noqa: E402, F401

import gistmill.flows.stages  # noqa: E402, F401

gc.freeze()
gc.enable()
