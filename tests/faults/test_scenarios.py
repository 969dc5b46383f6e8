"""Quick runs of `python -m benchmarks.faults`. Each scenario asserts its own promises."""

import pytest

from benchmarks.faults import api, damage, kills, limits, mutations, replies, storage
from benchmarks.faults.traffic import Traffic


def test_kills_while_proxying_lose_nothing(any_site, chance):
    assert kills.kill_proxying(any_site, Traffic(any_site), 2, chance).startswith("2 kills")


def test_a_killed_import_can_be_finished(any_site, chance):
    assert kills.kill_importing(any_site, 2, chance, messages=120).startswith("2 kills")


def test_a_killed_rotation_leaves_a_key_that_works(any_site, chance):
    assert kills.kill_rotating(any_site, Traffic(any_site), 3, chance).startswith("3 kills")


def test_the_checks_notice_a_store_that_went_back_in_time(site, tmp_path):
    traffic = Traffic(site)
    with site.serving() as server:
        site.run("backup", tmp_path / "backup")
        traffic.send_each(server.client)
    site.settings |= {"home": tmp_path / "other", "master_key_file": site.home / "master.key"}
    site.run("restore", tmp_path / "backup")

    for check in (traffic.check_placeholders, traffic.check_messages, traffic.check_log):
        with pytest.raises(AssertionError, match=r"lost|does not hold"):
            check()


def test_while_writes_fail_nothing_is_sent_and_then_it_recovers(site):
    assert "disk" in storage.failing_writes(site)


def test_a_locked_database_is_waited_for_once(site):
    assert "recovered" in storage.locked_database(site, requests=60, lock_wait=2)


def test_damaged_files_are_named_and_never_misread(site, chance):
    assert "from the backup" in damage.damaged_files(site, 1, chance)


def test_a_server_outlives_damage_under_it(site, chance):
    assert "damaged" in damage.damaged_while_serving(site, chance)


def test_a_damaged_write_ahead_log_is_reported(site, chance):
    assert "went back in time" in damage.damaged_log(site, chance)


def test_a_provider_that_misbehaves_is_a_clear_error(site):
    assert "served as before" in replies.misbehaving_provider(site)


def test_spoilt_requests_and_replies_neither_crash_nor_leak(site, chance):
    assert "× 502" in mutations.spoilt_protocols(site, 10, chance)


def test_no_generated_request_is_a_server_error(any_site):
    assert "× 400" in api.generated_requests(any_site, examples=3)


def test_small_files_that_would_take_all_memory_are_refused(site):
    names = ["deep.json", "far-cell.xlsx", "far-spaced-cell.xlsx", "far-row.xlsx"]
    assert list(limits.oversized_files(site, names)) == names
