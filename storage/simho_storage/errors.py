"""What can go wrong with a database. No message holds a password."""


class StorageError(Exception):
    """The database failed or cannot be reached."""


class StorageRefusedError(StorageError):
    """The user's choice of database or study cannot work."""


class DuplicateError(StorageError):
    """A constraint of the database refused a row, such as a second study of one name."""


class DeletedError(StorageError):
    """Somebody deleted the study while it was open."""
