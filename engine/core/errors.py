"""The one error that is shown to users as it is."""


class InputError(Exception):
    """Something the user gave cannot be used. The message names the cause, and the fix if any."""
