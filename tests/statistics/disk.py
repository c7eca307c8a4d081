"""A disk that is full for SQLite alone."""

import sqlite3
from contextlib import closing, contextmanager
from functools import partial
from unittest import mock

connect = sqlite3.connect


class FullDiskConnection(sqlite3.Connection):
    def commit(self):
        if self.total_changes:
            # Have SQLite itself raise its "database or disk is full".
            with closing(connect(":memory:")) as tiny:
                tiny.executescript("PRAGMA max_page_count = 1; CREATE TABLE overflow (x)")
        super().commit()


@contextmanager
def full_disk():
    with mock.patch("sqlite3.connect", partial(connect, factory=FullDiskConnection)):
        yield
