"""An import of several batches: on workers, interrupted, and beside other writers."""

import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from itertools import count
from multiprocessing import resource_tracker

import pytest

from benchmarks.inbox import Inbox
from coatcheck.admin.services import Services
from coatcheck.cli import invocation
from coatcheck.errors import InvalidInput
from coatcheck.ingest import file_import, imports, inbox, indexing
from coatcheck.ingest.imports import import_files
from coatcheck.ledger import settling
from coatcheck.ledger.analysis import Analyser
from coatcheck.ledger.queries.entries import EntryRows
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.masking.queries import names
from coatcheck.retrieval import embedding
from coatcheck.retrieval.message import each_message
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.settings import Settings

SIZE = 120
STAGES = ["Reading messages", "Settling the ledger", "Embedding"]


class Importer:
    def __init__(self, folder, embedder, new_database_url):
        self._folder, self._embedder, self._new_database_url = folder, embedder, new_database_url
        self._numbers = count()
        self.export = folder / "inbox.jsonl"
        messages = list(Inbox(SIZE, seed=3).messages())
        # The last ones repeat those of a batch that is still on its way.
        self.export.write_text("".join(json.dumps(m) + "\n" for m in messages + messages[-25:]))

    def new_store(self):
        home = self._folder / f"home {next(self._numbers)}"
        return Settings(home=home, timezone="Asia/Kolkata", database_url=self._new_database_url())

    def run(self, settings, progress=lambda *_: None, **options):
        """The report, and what the store then holds."""
        with closing(Services(settings)) as services:
            services.finder.embedder, services.ledgers.analyser = self._embedder, Analyser()
            caller = services.caller("me", "test")
            report = import_files(
                services.intake(), caller, [self.export], progress=progress, **options
            )
            # An import's id is keyed, and so differs from store to store.
            report.files = [replace(file, import_id=None) for file in report.files]
            return report, self._contents(services, caller.owner.id)

    def _contents(self, services, owner_id):
        with services.store.reading() as tx:
            messages = dict(each_message(tx, owner_id))
            assert not ReadingRows(tx, owner_id).has_unsettled()
            assert not MessageRows(tx, owner_id).without_vector(self._embedder.name, 0, 1)
            entries = EntryRows(tx, owner_id).of_messages(list(messages))
            known = [name for _, *name in names.added_after(tx, owner_id, 0)]
            return list(messages.values()), list(entries.values()), known


@pytest.fixture(scope="module")
def importer(tmp_path_factory, embedder, new_database_url):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inbox, "BATCH", 20)
        patch.setattr(settling, "_STEP", 20)
        patch.setattr(imports, "_LARGE_FILE_BYTES", 0)
        patch.setattr(indexing, "useful_workers", lambda: 1)
        yield Importer(tmp_path_factory.mktemp("imports"), embedder, new_database_url)


@pytest.fixture(scope="module")
def whole(importer):
    report, contents = importer.run(importer.new_store())
    assert report.added >= SIZE
    assert report.duplicates == 25
    assert any(json.loads(entry)["refund_of"] for entry in contents[1])
    return report, contents


@pytest.fixture
def dying_workers():
    resource_tracker.ensure_running()
    multiprocessing.set_executable(shutil.which("false"))
    yield
    multiprocessing.set_executable(sys.executable)


def test_workers_give_the_same_store_and_end_with_the_import(importer, whole, monkeypatch):
    monkeypatch.setattr(indexing.Indexing, "_analyse", lambda *_: pytest.fail("Not by a worker."))
    assert importer.run(importer.new_store(), every_core=True) == whole
    assert multiprocessing.active_children() == []


def test_the_jobs_of_a_worker_that_dies_are_done_without_it(importer, whole, dying_workers):
    assert importer.run(importer.new_store(), every_core=True) == whole


def test_a_worker_ends_when_its_importer_is_killed():
    script = (
        "import os; from coatcheck.ingest.workers import Workers;"
        "workers = Workers(1, list); print(workers._pool.submit(os.getpid).result(), flush=True);"
        "os.kill(os.getpid(), 9)"
    )
    # The worker shares this pipe, so reading ends only once it has gone too.
    ended = subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, timeout=120)
    assert (ended.returncode, ended.stdout.strip().isdigit()) == (-9, True)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT], ids=lambda sent: sent.name)
@pytest.mark.parametrize("stage", STAGES)
def test_an_interrupted_import_is_finished_by_the_next(importer, whole, stage, sent, monkeypatch):
    def interrupt(its_stage, done, total):
        if its_stage == stage and done:
            os.kill(os.getpid(), sent)

    def first_run():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        embedding._BATCH = 4
        if stage == "Embedding":
            embedding.MessageEmbedding.keep_up = lambda self: None
        importer.run(settings, interrupt)

    settings = importer.new_store()
    process = multiprocessing.get_context("fork").Process(target=first_run)
    process.start()
    process.join(120)
    assert process.exitcode == (-sent if sent == signal.SIGKILL else 1)

    analysed, analyse = [], indexing.Indexing._analyse
    monkeypatch.setattr(
        indexing.Indexing,
        "_analyse",
        lambda i, job: analysed.extend(job.messages) or analyse(i, job),
    )
    report, contents = importer.run(settings)
    assert contents == whole[1]
    assert (
        len(analysed)
        == report.added
        == whole[0].added - (20 if stage == STAGES[0] else whole[0].added)
    )


def test_what_came_before_a_files_fault_goes_in(importer, monkeypatch, dying_workers):
    def failing(*arguments):
        rows = read_file(*arguments)
        yield from (next(rows) for _ in range(40))
        raise InvalidInput("The ZIP file is damaged.")

    read_file = file_import.read_file
    monkeypatch.setattr(file_import, "read_file", failing)
    report, (messages, *_) = importer.run(importer.new_store(), every_core=True)
    assert (report.added, len(messages), report.refused_files) == (40, 40, 1)


def test_without_a_terminal_progress_is_a_line_now_and_then(run, tmp_path, monkeypatch):
    export = tmp_path / "two.txt"
    export.write_text("Paid Rs 20 to Chai Point\nPaid Rs 30 to Chai Point\n")
    monkeypatch.setenv("COATCHECK_EMBEDDING_MODEL", "none")
    monkeypatch.setattr(invocation, "_SECONDS_BETWEEN_LINES", 0)
    lines = run("import", export).stderr.splitlines()
    assert {"Reading messages: 2", "Settling the ledger: 2 of 2"} <= set(lines)
