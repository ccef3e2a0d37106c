"""Faults that a user can mend. Each message is one line: what is wrong, and what to do."""


class GistmillError(Exception):
    """The base of every error that the command line shows without a traceback."""


class InputError(GistmillError, ValueError):
    """An input is missing, empty or ambiguous."""


class SettingsError(GistmillError, ValueError):
    """A setting is unknown, or has a value that cannot work."""


class ExamplesError(GistmillError, ValueError):
    """The labelled examples cannot train what was asked for."""


class StoreError(GistmillError):
    """The store cannot be opened, or lacks what was asked for."""
