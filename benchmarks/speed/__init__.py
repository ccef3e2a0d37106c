"""Timings. Each module has `timings(data)`, which yields `Timing` rows."""
