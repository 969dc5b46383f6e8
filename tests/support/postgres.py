"""A real PostgreSQL server on loopback, which a test may stop, freeze and start again."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psycopg

PASSWORD = secrets.token_hex(12)

_SETTINGS = """
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
shared_buffers = 64MB
dynamic_shared_memory_type = mmap
fsync = off
"""


def find_programs():
    """The folder with `initdb`, if that installation has pgvector."""
    initdb = shutil.which("initdb", path=os.environ.get("POSTGRES_BIN"))
    programs = Path(initdb).resolve().parent if initdb else None
    if not (programs and (programs / "pg_config").exists()):
        return None
    asked = subprocess.run([programs / "pg_config", "--sharedir"], capture_output=True, text=True)
    return programs if Path(asked.stdout.strip(), "extension/vector.control").exists() else None


class PostgresServer:
    """Coatcheck gets an ordinary role, as it would in production. `admin` is the superuser."""

    def __init__(self, programs):
        self._programs = programs
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root.
        self._folder = Path(tempfile.mkdtemp(prefix="coatcheck-postgres-"))
        self._data = self._folder / "data"
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._run(
            "initdb",
            *("--no-sync", "--encoding=UTF8", "--locale=C"),
            *("--username=admin", "--auth=password", "--pwfile", self._write_password()),
        )
        with (self._data / "postgresql.conf").open("a") as file:
            file.write(f"{_SETTINGS}port = {self.port}\n")
        self.start()
        self.admin(f"CREATE ROLE coatcheck LOGIN PASSWORD '{PASSWORD}'")
        self.admin("CREATE EXTENSION vector", self.url("template1"))
        self._migrated = None

    def url(self, name):
        return f"postgresql://coatcheck:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def empty_database(self, template="template1"):
        """The URL of a new database. `template0` gives one without pgvector."""
        name = f"test_{secrets.token_hex(6)}"
        self.admin(f"CREATE DATABASE {name} OWNER coatcheck TEMPLATE {template} STRATEGY FILE_COPY")
        return self.url(name)

    def new_database(self):
        """As `empty_database`, with the tables made already, which saves each test that time."""
        from coatcheck.storage.postgres.database import PostgresDatabase, build_schema

        if self._migrated is None:
            self._migrated = self.empty_database()
            with closing(PostgresDatabase(self._migrated)) as database, database.setting_up() as db:
                build_schema(db, Path("no key is needed for an empty one"))
                db.commit()
        return self.empty_database(_name(self._migrated))

    def drop(self, url):
        self.admin(f"DROP DATABASE {_name(url)} WITH (FORCE)")

    def admin(self, statement, url="/postgres"):
        """Runs a statement as the superuser, in the database of this URL, and gives its rows."""
        where = f"postgresql://admin:{PASSWORD}@127.0.0.1:{self.port}/{_name(url)}"
        with psycopg.connect(where, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "server.log")

    def stop(self, mode="fast"):
        """`immediate` is as good as a crash."""
        self._run("pg_ctl", "stop", "--wait", "--mode", mode)

    @contextmanager
    def frozen(self):
        """Meanwhile it takes connections and queries, and answers none."""
        postmaster = int((self._data / "postmaster.pid").read_text().split()[0])
        pids = [postmaster, *(pid for (pid,) in self.admin("SELECT pid FROM pg_stat_activity"))]
        _signal(pids, signal.SIGSTOP)
        try:
            yield
        finally:
            _signal(pids, signal.SIGCONT)

    def close(self):
        if (self._data / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self._folder)

    def _write_password(self):
        file = self._folder / "password"
        file.write_text(PASSWORD)
        file.chmod(0o644)  # For the server's user. The folder keeps all others out.
        return file

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self._programs / program, "-D", self._data, *arguments],
            user=self._user,
            cwd=self._folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr


def _name(url):
    return url.rpartition("/")[2]


def _signal(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
