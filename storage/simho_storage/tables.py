"""Our tables. They are keyed on a study's UUID, with no foreign key to Optuna's tables."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)
from sqlalchemy.dialects.mysql import LONGBLOB, LONGTEXT

FORMAT_VERSION = 2
"""docs/storage-format.md describes it. It has the tables of format 1, so that a migration needs
no DDL, which MySQL could not roll back."""

metadata = MetaData()
LongText = Text().with_variant(LONGTEXT(), "mysql", "mariadb")
LongBlob = LargeBinary().with_variant(LONGBLOB(), "mysql", "mariadb")


def _study() -> Column[str]:
    return Column("study", String(32), primary_key=True)


def _number() -> Column[int]:
    return Column("number", Integer, primary_key=True, autoincrement=False)


formats = Table(
    "simho_format", metadata, Column("version", Integer, primary_key=True, autoincrement=False)
)

ledgers = Table(
    "simho_ledgers",
    metadata,
    _study(),
    *(
        Column(name, BigInteger, nullable=False)
        for name in ("revision", "records", "trials", "attempts", "spent", "reserved")
    ),
    Column("seconds", Double, nullable=False),
    Column("clock", Double),
)

descriptions = Table(
    "simho_descriptions",
    metadata,
    _study(),
    Column("name", String(64), primary_key=True),
    Column("value_json", LongText, nullable=False),
)

leases = Table(
    "simho_leases",
    metadata,
    _study(),
    Column("worker", String(32), primary_key=True),
    Column("seat", Integer, nullable=False),
    Column("host", String(255), nullable=False),
    Column("process", String(64), nullable=False),
    Column("expires", Double, nullable=False),
)

attempts = Table(
    "simho_attempts",
    metadata,
    _study(),
    _number(),
    Column("revision", BigInteger, nullable=False),
    Column("state", String(16), nullable=False),
    Column("held_slot", String(32)),  # a digest; NULL once the slot is given back
    Column("record_json", LongText, nullable=False),
    UniqueConstraint("study", "held_slot"),
    Index("simho_attempts_by_revision", "study", "revision"),
)

payloads = Table(
    "simho_payloads",
    metadata,
    _study(),
    _number(),
    Column("kind", String(32), primary_key=True),
    Column("part", Integer, primary_key=True, autoincrement=False),
    Column("content", LongBlob, nullable=False),
)

STUDY_TABLES = (ledgers, descriptions, leases, attempts, payloads)
