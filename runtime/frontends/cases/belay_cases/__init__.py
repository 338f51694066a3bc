"""Runs the test cases that operators carry, through `belay op`.

Only the worker's modules need NumPy. They run in processes of their own, as each operator does, so that whatever
crashes or hangs fails one case.
"""
