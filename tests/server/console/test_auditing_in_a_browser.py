from datetime import UTC, datetime

from playwright.sync_api import expect

from coatcheck.formats.documents.extraction import extract_text
from tests.support.inbox import PAYMENTS, QUESTION


def busy(gateway):
    key = gateway.key("app", label="Billing bot")
    app = gateway.client(None, **{"x-api-key": key})
    app.post("/v1/sms", json={"messages": PAYMENTS})
    asked = app.post("/v1/ask", json={"question": QUESTION}).json()
    app.get("/v1/keys")
    app.post("/v1/forget", json={"what": "value", "which": "Nuala Fennard"})
    gateway.client().post("/v1/ask", json={"question": QUESTION})
    gateway.client("auditor").post(f"/v1/audit/{asked['audit_id']}/flags", json={"note": "Odd one"})


def test_an_auditor_finds_a_tool_its_refusals_and_the_last_scan(visitor, gateway, run):
    page = visitor.page
    busy(gateway)
    run("audit", "scan")
    page.goto(gateway.url)
    expect(page).to_have_url(f"{gateway.url}/console")
    visitor.log_in("auditor")

    expect(visitor.card("Last scan for what got through")).to_contain_text("2 requests scanned")
    expect(visitor.card("Tools")).to_contain_text("Billing bot")
    expect(visitor.card("Requests a day").get_by_role("img")).to_have_count(1)
    expect(page.locator("#offered-actor option[value='Billing bot']")).to_have_count(1)
    page.get_by_role("combobox", name="Key", exact=True).fill("bill")
    page.keyboard.press("Tab")
    expect(visitor.card("Records").get_by_role("row")).to_have_count(2)
    visitor.choose("Type", "refusal")
    expect(visitor.card("Records")).to_contain_text("The key's role does not allow it")


def test_an_auditor_verifies_a_file(visitor, gateway, tmp_path):
    busy(gateway)
    visitor.log_in("auditor")
    export = visitor.download("Export JSON Lines")
    expect(visitor.page.get_by_text("follows no other filter")).to_be_visible()
    visitor.field("Checkpoints that you kept").set_input_files(
        visitor.download("Save a checkpoint")
    )
    visitor.field("Export").set_input_files(export)
    visitor.press("Verify")
    expect(visitor.card("Verify a file")).to_contain_text("whole up to its own end")

    (changed := tmp_path / "changed").write_text(
        export.read_text().replace("#amount_1", "#amount_2")
    )
    visitor.field("Export").set_input_files(changed)
    visitor.press("Verify")
    expect(visitor.card("Verify a file").get_by_role("alert")).to_contain_text("was changed")


def test_the_report_prints(visitor, gateway):
    busy(gateway)
    visitor.log_in("auditor")
    report = visitor.page.context.new_page()
    report.set_content(visitor.download("Export report").read_text())

    printed = " ".join(extract_text(report.pdf(), "report.pdf").split())

    for words in (
        *(f"From {datetime.now(UTC).date()}", "The log veri", "Billing bot", "openai", "amount"),
        *("role does not allow", "Odd one", "erased (value)", "None was run"),
    ):
        assert words in printed


def test_an_admin_sets_and_changes_a_keys_limits(visitor, gateway):
    page = visitor.page
    visitor.log_in("admin")
    visitor.open("Keys")
    for label, value in {
        "Label": "Help desk",
        "Models": "gpt-*, m",
        "Requests a minute": "30",
        "Tokens a month": "5000",
        "Last day (UTC)": "2099-01-31",
    }.items():
        visitor.field(label).fill(value)
    page.get_by_role("button", name="Create key").dblclick(delay=250)
    its_row = page.get_by_role("row").filter(has_text="Help desk")
    expect(its_row).to_contain_text("gpt-*, m · 30 requests a minute · until 31 Jan 2099")
    expect(its_row).to_contain_text("0 of 5,000")

    visitor.press("Edit Help desk")
    visitor.field("Models", page.locator(".correction")).fill("")
    visitor.press("Save")
    expect(its_row).to_contain_text("Any model · 30 requests")
    assert [key["label"] for key in gateway.client("admin").get("/v1/keys").json()].count(
        "Help desk"
    ) == 1


def test_terms_are_taken_as_meant_and_removed_one_at_a_time(visitor):
    page = visitor.page
    visitor.log_in("admin")
    visitor.open("Masking")
    expect(page.get_by_role("combobox", name="Profile")).to_have_value("balanced")
    rows = visitor.card("Policy terms").locator("tbody tr")
    for text, are_several, count in (
        ("C++", False, 1),
        ("C#", False, 2),
        ("plain, simple", False, 3),
        ("meadow, harbour", True, 5),
    ):
        if "," in text:
            page.once("dialog", lambda d, yes=are_several: d.accept() if yes else d.dismiss())
        visitor.field("Term").fill(text)
        visitor.press("Add term")
        expect(rows).to_have_count(count)
    visitor.field("Text").fill("plan c in c++, a simple harbour, plain, simple")
    visitor.press("Show what is caught")
    expect(page.locator(".outside pre")).to_have_text(
        "plan c in #term_1, a simple #term_2, #term_3"
    )

    rows.first.get_by_role("button").dblclick(delay=250)
    visitor.settle()
    page.reload()
    expect(rows).to_have_count(4)
