import json
import subprocess

import pytest

from tests.support.documents import archive, pdf, write


def full(section, table, ids, link_type):
    return (
        f"=== SOURCE METADATA ===\nFile: sales_report.docx\nSection: {section}\nPage: 15-17\n\n"
        f"=== DATABASE LINKS ===\nTable: {table}\nIDs: {ids}\nLink Type: {link_type}\n\n"
        f"=== CONTENT ===\nAll about {section}.\n\n=== KEYWORDS ===\nsales, Q4 review\n"
    )


LINKED = {
    "sales_report/chunk_001.txt": full("Overview", "none", [], "none"),
    "sales_report/chunk_002.txt": full("Customers", "customers", [101, 102], "describes"),
    "sales_report/chunk_003.txt": full("Leaders", "customers", [101, 102, 103], "summarizes"),
    "sales_report/chunk_004.txt": full("Orders", "orders", [201], "references"),
    "sales_report/chunk_005.txt": full("History", "orders", [202], "contextualizes"),
    "customer_data/chunk_001.txt": "Just the content.",
}


def test_each_file_is_taken_by_its_content_and_the_rest_goes_in(run_json, tmp_path):
    files = {
        "sms.txt": "Paid Rs 50 to Asha, thanks\nPaid Rs 70 to Ravi, thanks\n",
        "bank.csv": "Date,Narration,Debit,Credit\n2025-01-15,Rent,500.00,\n",
        "staff.csv": "Staff list\nname,age,city\nJohn,25,Oslo\n",
        "faq.md": "# Leave\n\nTen days.",
        "scan.pdf": pdf(""),
        "pack.zip": archive({"a.pdf": pdf("Hello"), "b.png": b"\x89PNG"}),
    }
    report = run_json("import", write(tmp_path / "in", files), exits=1)
    assert {file["name"]: file["taken_as"] for file in report["files"]} == {
        "sms.txt": "messages",
        "bank.csv": "statement",
        **dict.fromkeys(["staff.csv", "faq.md", "pack.zip/a.pdf"], "document"),
    }
    assert [problem["source"] for problem in report["problems"]] == ["scan.pdf", "pack.zip"]
    options = ["--doc-type", "b2c_study", "--audience", "student"]
    run_json("import", tmp_path / "in" / "sms.txt", *options, "--version", "2026")
    assert [match["version"] for match in run_json("search", "Asha", *options)] == ["2026"]


def test_a_repository_gives_only_its_tracked_files(run_json, tmp_path):
    repo = write(tmp_path / "repo", {"src/a.py": "print(1)", "untracked.txt": "x"})
    (repo / "link").symlink_to(repo / "untracked.txt")
    for command in (["init", "-q"], ["add", "src", "link"]):
        subprocess.run(["git", "-C", repo, *command], check=True)
    assert [file["name"] for file in run_json("import", repo)["files"]] == ["repo/src/a.py"]
    assert "### DATA BLOCK: " in run_json("ask", "What?", "--file", repo, "--dry-run")["prompt"]


@pytest.mark.parametrize("form", [[], ["--simple"]])
def test_export_then_import_loses_nothing(run, run_json, tmp_path, form):
    long = " ".join(f"Sentence {n} is about leave." for n in range(90))
    others = {"long.txt": long, "t.csv": "name,salary\n" + "Ann,5\nBen,7\n" * 20}
    run_json("import", write(tmp_path / "rag_content", LINKED))
    run_json("import", write(tmp_path / "in", others), "--project", "hr", "--priority", "1")
    run("sources", "export", tmp_path / "out", *form)
    assert run_json("sources", "check", tmp_path / "out") == []
    assert run_json("import", tmp_path / "out")["duplicates"] == 4
    run_json("import", tmp_path / "out", "--owner", "twin")
    mine, twins = (run_json("sources", "list", "--owner", name) for name in ("me", "twin"))
    assert [s | {"id": 0} for s in mine] == [s | {"id": 0} for s in twins]
    linked = run_json("sources", "chunks", "customers.101", "--owner", "twin")
    assert [c["label"] for c in linked] == ["sales_report/chunk_002", "sales_report/chunk_003"]
    rows = run_json("sources", "rows", "sales_report/chunk_002", "--owner", "twin")
    assert rows == ["customers.101", "customers.102"]
    written = (tmp_path / "out/sales_report/chunk_002.txt").read_text()
    assert written == ("All about Customers.\n" if form else LINKED["sales_report/chunk_002.txt"])


def test_the_check_names_each_disagreement(run, run_json, tmp_path):
    run_json("import", write(tmp_path / "rag_content", LINKED))
    run("sources", "export", out := tmp_path / "out")
    manifest = json.loads((out / "manifest.json").read_text())
    manifest["chunks"]["sales_report/chunk_001"]["page"] = "1"
    del manifest["db_to_rag_index"]["orders.201"]
    (out / "customer_data/chunk_001.txt").unlink()
    write(out, {"manifest.json": json.dumps(manifest), "new/a.txt": "x", "new/b.md": "x"})
    assert {each["place"] for each in run_json("sources", "check", out, exits=1)} == {
        *("sales_report/chunk_001", "orders.201", "customer_data/chunk_001", "new/a", "new/b.md")
    }
