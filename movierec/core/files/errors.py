def gettext_noop(message: str) -> str:
    """Marks a message for the site's translators, without importing Django."""
    return message


class FileError(ValueError):
    """What is wrong with a file. To translate it: `gettext(error.template) % error.params`."""

    def __init__(self, template: str, **params: object) -> None:
        super().__init__(template % params)
        self.template = template
        self.params = params


class BadValue(FileError):
    """What is wrong with one row. The others can still be read."""
