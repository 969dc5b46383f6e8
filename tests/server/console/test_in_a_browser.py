import json
import re
import threading

from playwright.sync_api import expect

from tests.support.inbox import PAYMENTS, QUESTION, UNTIDY, leaked
from tests.support.provider import Raw, openai_delta, openai_stream

HTML = "<img src=x onerror=alert(1)><script>alert(2)</script><b>bold</b>"
WITH_HTML = {
    "id": "odd/id?#",
    "sender": "<i>BANK</i>",
    "received_at": "2025-10-02T10:00:00+05:30",
    "text": f"Paid Rs. 75 to Ilse Varga from a/c XX4417. Ref 530177209999. {HTML}",
}
TOTAL = 'You paid {{ total(direction="out") }}, some to #receiver_1. '


def assert_no_markup_was_made(page):
    expect(page.locator("main").locator("img, script, b, i")).to_have_count(0)


def post(gateway, messages, owner=None):
    gateway.client("app", owner).post("/v1/sms", json={"messages": messages})


def test_an_owner_imports_asks_and_corrects(visitor, provider):
    page = visitor.page
    visitor.log_in()
    assert visitor.pages() == ["Ask", "Import", "Spending", "Masking", "Settings"]
    visitor.open("Spending")
    expect(page.get_by_text("No entries to show")).to_be_visible()

    visitor.open("Import")
    report = visitor.drop("<b>inbox.json", [*PAYMENTS, WITH_HTML, {"sender": "No text"}])
    expect(report.locator(".figure")).to_have_text(["Added3", "Already here0", "Skipped1"])
    expect(report.get_by_role("row")).to_have_count(2)
    page.locator("input[type=file]").set_input_files(
        {"name": "empty.txt", "mimeType": "text/plain", "buffer": b" "}
    )
    expect(visitor.card("empty.txt").get_by_role("alert")).to_contain_text("The file is empty")
    assert_no_markup_was_made(page)

    visitor.open("Ask")
    provider.reply = TOTAL + HTML
    turn = visitor.ask(QUESTION)
    expect(turn.locator(".reply")).to_have_text(provider.reply)
    expect(turn.locator(".answer")).to_contain_text("1,825.50")
    expect(turn.locator(".answer")).to_contain_text(HTML)
    sent = provider.requests[0].json["messages"][-1]["content"]
    assert turn.locator(".sent").text_content() == sent
    assert not leaked(turn.locator(".outside").text_content())
    colours = {
        turn.locator(f".ticket[data-kind={kind}]").first.evaluate("e => getComputedStyle(e).color")
        for kind in ("amount", "receiver", "refid")
    }
    assert len(colours) == 3
    turn.get_by_text("3 sources").click()
    expect(turn.get_by_text(WITH_HTML["text"])).to_be_visible()
    expect(turn.locator("ol mark", has_text="Nuala Fennard")).to_be_visible()
    expect(turn.locator(".answer mark")).to_have_count(2)
    turn.get_by_text("1 calculation").click()
    expect(turn.get_by_text("Covers 3 entries")).to_be_visible()
    assert_no_markup_was_made(page)

    visitor.open("Spending")
    expect(page.locator(".tile")).to_contain_text("₹1,825.50")
    expect(page.get_by_role("button", name="November 2025: ₹1,750.50")).to_be_visible()
    page.get_by_role("button", name="Edit ₹75.00").click()
    editor = page.locator(".correction")
    visitor.field("Amount", editor).fill("175.25")
    visitor.field("Party", editor).fill("<b>Ilse</b>")
    visitor.choose("Category", "travel", editor)
    visitor.press("Save")
    expect(page.locator(".tile")).to_contain_text("₹1,925.75")
    expect(visitor.card("By party")).to_contain_text("<b>Ilse</b>")
    assert_no_markup_was_made(page)
    assert "175.25" in visitor.download("Export CSV").read_text()
    visitor.press("Drop its corrections")
    expect(page.locator(".tile")).to_contain_text("₹1,825.50")
    visitor.card("By party").get_by_role("button", name="Nuala Fennard").click()
    expect(page.locator(".tile")).to_contain_text("₹1,250.50")

    visitor.open("Ask")
    expect(turn.locator(".answer")).to_contain_text("1,825.50")
    visitor.press("Log out")
    expect(visitor.field("API key")).to_be_visible()
    assert page.context.cookies() == []


def test_a_statement_is_shown_before_it_goes_in_and_can_be_undone(visitor, gateway):
    page = visitor.page
    visitor.log_in()
    visitor.open("Import")
    rows = "2026-11-03,<b>FERN</b>,4.00,\n2026-11-04,PAYROLL,,9.00\n"
    page.locator("input[type=file]").set_input_files(
        {"name": "bank.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    )
    report = visitor.card("bank.csv")
    expect(report.get_by_role("alert")).to_contain_text("Two columns hold money")
    expect(report.get_by_role("region", name="The first rows")).to_contain_text("<b>FERN</b>")
    expect(report.get_by_label("Column 2")).to_have_value("narration")
    assert gateway.client().get("/v1/imports").json() == []

    report.get_by_label("Column 3").select_option("debit")
    report.get_by_label("Column 4").select_option("credit")
    report.get_by_label("Currency").fill("eur")
    report.get_by_role("button", name="Import like this").click()
    expect(report.get_by_role("row").last).to_contain_text("€9.00€4.00")
    assert_no_markup_was_made(page)

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo bank.csv").click()
    expect(page.get_by_text("Took out 2 messages.")).to_be_visible()
    assert gateway.client().get("/v1/ledger").json()["total"] == 0


def test_a_document_is_imported_and_shown_as_a_source(visitor):
    note = f"# Plans\n\nNuala Fennard moves the office to the coast. {HTML}"
    visitor.log_in()
    visitor.open("Import")
    expect(visitor.drop("plans.md", note)).to_contain_text("Read as 1 document")

    visitor.open("Ask")
    turn = visitor.ask("Who moves the office to the coast?")
    turn.get_by_text("1 source").click()

    expect(turn.get_by_role("listitem")).to_contain_text("Nuala Fennard")
    assert not leaked(turn.locator(".sent").text_content())
    assert_no_markup_was_made(visitor.page)


def test_an_answer_streams_and_one_that_breaks_off_is_withdrawn(visitor, gateway, provider):
    post(gateway, PAYMENTS)
    visitor.log_in()
    go_on = threading.Event()
    provider.reply = Raw([openai_delta("So far so "), go_on, *openai_stream(["good."]).chunks])

    answer = visitor.ask(QUESTION).locator(".answer")
    expect(answer).to_contain_text("So far")
    go_on.set()
    expect(answer).to_have_text("So far so good.")
    visitor.settle()

    provider.reply = Raw([openai_delta("Half of an ")], ends_cleanly=False)
    turn = visitor.ask("And in all?")
    expect(turn.get_by_role("alert")).to_be_visible()
    expect(turn.locator(".answer")).to_be_empty()
    expect(visitor.field("Question")).to_have_value("And in all?")
    assert "So far so good." in provider.requests[1].raw.decode()
    visitor.settle()

    visitor.field("Preview only").check()
    expect(visitor.ask(QUESTION)).to_contain_text("Nothing was sent.")
    assert len(provider.requests) == 2


def test_an_auditor_reviews_flags_and_exports(visitor, gateway, provider, run):
    page, app = visitor.page, gateway.client()
    post(gateway, [*PAYMENTS, WITH_HTML])
    for provider.reply in ("Nothing odd.", TOTAL + HTML):
        app.post("/v1/ask", json={"question": QUESTION})
    visitor.log_in("auditor")
    records = visitor.card("Records").locator("tbody tr")

    assert visitor.pages() == ["Audit"]
    expect(page.get_by_text("The chain verifies")).to_be_visible()
    expect(page.get_by_role("img", name=re.compile(r": [12] requests?$")).first).to_be_visible()
    expect(visitor.card("Masked values a day")).to_contain_text("amount 6")
    expect(records).to_have_count(2)
    visitor.field("Text").fill("onerror=alert(1)><script>")
    page.keyboard.press("Enter")
    expect(records).to_have_count(1)

    records.get_by_role("link").click()
    expect(visitor.card("The provider's reply")).to_contain_text(HTML)
    page.get_by_text("The exact bytes").click()
    exact = visitor.card("What was sent").locator("pre").last
    assert exact.text_content().encode() == provider.requests[1].raw
    visitor.field("Note").fill(f"Look at {HTML}")
    visitor.press("Flag this record")
    expect(visitor.card("Flags").get_by_role("listitem")).to_contain_text(f"Look at {HTML}")
    assert not leaked(page.content())
    assert_no_markup_was_made(page)

    page.get_by_role("link", name="All records").click()
    expect(records).to_contain_text("flagged")
    visitor.card("Records").get_by_role("button", name="Clear").click()
    expect(records).to_have_count(2)
    visitor.field("Flagged only").check()
    expect(records).to_have_count(1)
    checkpoint = visitor.download("Save a checkpoint")
    run("audit", "verify", visitor.download("Export JSON Lines"), "--checkpoint", checkpoint)
    assert "<svg" in visitor.download("Export report").read_text()

    page.goto(f"{gateway.url}/console#/spending")
    expect(page).to_have_url(re.compile("#/audit$"))


def test_long_lists_come_in_pages_and_currencies_stay_apart(visitor, gateway):
    page = visitor.page
    paid = [f"Rs {amount}" for amount in range(101, 125)] + ["USD 9.99"]
    post(gateway, [{"text": f"Paid {amount} to Nuala Fennard from a/c XX4417"} for amount in paid])
    for _ in range(26):
        gateway.key()
    visitor.log_in("admin")

    visitor.open("Spending")
    expect(visitor.card("By party")).to_contain_text("₹2,700.00")
    page.get_by_role("button", name="Spending, USD").click()
    visitor.press("Older")
    expect(page.get_by_text("21–25 of 25")).to_be_visible()
    expect(visitor.card("By party").get_by_role("listitem")).to_have_text(["Nuala FennardUS$9.99"])

    visitor.open("Audit")
    visitor.choose("Type", "key")
    visitor.press("Older")
    expect(page.locator("tbody tr")).to_have_count(3)
    visitor.press("Newer")
    expect(page.locator("tbody tr")).to_have_count(25)


def test_a_broken_chain_is_shown(visitor, gateway):
    gateway.key()
    with gateway.services.store.writing() as tx:
        tx.db.exec_driver_sql("UPDATE audit_records SET header = replace(header, 'app', 'ppa')")

    visitor.log_in("auditor")

    expect(visitor.page.get_by_role("alert")).to_contain_text("The chain does not verify")
    expect(visitor.page.get_by_text("Nothing has left")).to_be_visible()


def test_an_admin_changes_terms_and_keys(visitor, gateway):
    page = visitor.page
    visitor.log_in("admin")
    visitor.open("Masking")
    visitor.field("Text").fill("🧾 The blue heron plan: write to ilse@example.org")
    visitor.choose("Profile", "balanced")
    visitor.press("Show what is caught")
    expect(page.locator("mark")).to_have_text(["ilse@example.org"])

    visitor.field("Term").fill("Blue Heron")
    visitor.press("Add term")
    expect(page.locator("mark")).to_have_text(["blue heron", "ilse@example.org"])
    expect(visitor.card("2 values caught")).to_contain_text("policy.always_mask")
    visitor.press("Remove Blue Heron")
    expect(page.locator("mark")).to_have_text(["ilse@example.org"])

    visitor.open("Keys")
    visitor.field("Label").fill("Review")
    visitor.choose("Role", "auditor")
    visitor.press("Create key")
    auditor = gateway.client(None, **{"x-api-key": visitor.field("The new key").input_value()})
    assert auditor.get("/v1/audit").status_code == 200
    page.on("dialog", lambda dialog: dialog.accept())
    visitor.press("Revoke Review")
    expect(page.get_by_text("Review is revoked.")).to_be_visible()
    assert auditor.get("/v1/audit").status_code == 401

    visitor.expects_status(401)
    page.get_by_role("row", name="this login").get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("Your login has ended")).to_be_visible()
    visitor.field("API key").fill("cck_wrong")
    visitor.press("Log in")
    expect(page.get_by_role("alert")).to_contain_text("unknown or revoked")


def test_a_service_key_chooses_the_owner(visitor, gateway):
    page = visitor.page
    post(gateway, PAYMENTS, owner="zoë 李")
    visitor.log_in("service")
    visitor.open("Spending")
    expect(page.get_by_text("Choose an owner")).to_be_visible()

    for owner, shown in [("zoë 李", "₹1,750.50"), ("orenzo", "No entries to show")]:
        visitor.field("Owner").fill(owner)
        visitor.press("Switch")
        expect(page.locator("main")).to_contain_text(shown)


def test_an_unread_message_is_entered_by_keyboard(visitor, gateway):
    page = visitor.page
    unclear = {"sender": "AX-HDFCBK", "text": "A/c XX4417: Rs 640.00, ref 530177200001"}
    post(gateway, [*PAYMENTS, unclear])
    visitor.log_in()

    def tab_to(name):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == name:
                return page.keyboard.press("Enter")
        raise AssertionError(f"The keyboard never reaches {name}")

    tab_to("Spending")
    expect(page.locator(".tile")).to_contain_text("₹1,750.50")
    visitor.settle()
    tab_to("Edit")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Edit ₹500.00")).to_be_focused()
    tab_to("1 message in 1 wording")
    tab_to("Enter it")
    for key in [*"Shop", "Tab", "Tab", "Tab", *"INR"]:
        page.keyboard.press(key)
    page.get_by_label("Direction").press("ArrowDown")
    tab_to("Save")
    expect(page.locator(".tile")).to_contain_text("₹2,390.50")


def test_an_owner_sees_accounts_and_gaps_and_settles_a_wording(visitor, gateway):
    page = visitor.page
    post(gateway, UNTIDY)
    visitor.log_in()
    visitor.open("Spending")
    expect(page.get_by_text("balances confirm 33% of the sum")).to_be_visible()
    expect(visitor.card("Accounts")).to_contain_text("₹8,700.00")
    visitor.card("Gaps").get_by_text("1 gap").click()
    expect(visitor.card("Gaps")).to_contain_text("300.00")

    page.get_by_role("button", name="Change HDFC Bank …4417").click()
    visitor.field("Name", page.locator(".correction")).fill("<b>Household</b>")
    visitor.press("Save")
    expect(visitor.card("Entries")).to_contain_text("<b>Household</b>")
    assert_no_markup_was_made(page)

    page.get_by_text("2 messages in 1 wording").click()
    expect(page.get_by_text("Nothing says which way")).to_be_visible()
    visitor.press("Enter it")
    visitor.choose("Direction", "Money out", page.locator(".correction"))
    page.get_by_label("Likewise for every message").check()
    visitor.press("Save")
    expect(page.locator(".tile")).to_contain_text("₹1,530.00")
    expect(visitor.card("Not in the totals")).to_have_count(0)


def test_every_page_fits_a_phone_in_the_dark(visitor, gateway, provider):
    page = visitor.page
    post(gateway, [*PAYMENTS, WITH_HTML])
    page.set_viewport_size({"width": 360, "height": 740})
    visitor.log_in("admin")
    background = "getComputedStyle(document.body).backgroundColor"
    in_the_light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != in_the_light
    provider.reply = TOTAL + "x" * 200
    visitor.ask(QUESTION).get_by_role("link").click()
    expect(visitor.card("Details")).to_be_visible()
    overflows = {"Record": visitor.overflow()}

    for title in visitor.pages():
        visitor.open(title)
        visitor.settle()
        overflows[title] = visitor.overflow()

    assert len(overflows) == 8
    assert max(overflows.values()) <= 0, json.dumps(overflows)


def test_a_conversation_is_rendered_and_outlasts_a_reload(visitor, gateway, provider):
    page = visitor.page
    post(gateway, [*PAYMENTS, WITH_HTML])
    visitor.log_in()
    provider.reply = f"You paid **#receiver_1**:\n\n- one\n- two {HTML}"
    turn = visitor.ask(QUESTION)
    expect(turn.locator(".answer li")).to_have_count(2)

    page.reload()

    expect(turn.locator(".answer strong mark")).to_be_visible()
    assert_no_markup_was_made(page)
    assert not leaked(page.evaluate("JSON.stringify([{...sessionStorage}, {...localStorage}])"))
    provider.reply = "Nothing more."
    expect(visitor.ask("And then?").locator(".answer")).to_have_text("Nothing more.")
    assert len(provider.requests[-1].json["messages"]) == 4


def test_what_left_is_shown_when_the_provider_fails(visitor, gateway, provider):
    post(gateway, PAYMENTS)
    visitor.expects_status(502)
    visitor.log_in()
    provider.reply = Raw([b"{}"], 400, {"content-type": "application/json"})

    turn = visitor.ask(QUESTION)

    expect(turn.get_by_role("alert")).to_be_visible()
    expect(turn.locator(".sent")).to_have_text(provider.requests[0].json["messages"][-1]["content"])


def dated(day, text):
    return {"sender": "LOTUSB", "received_at": f"2025-{day}T10:00", "text": text}


def test_spending_shows_messages_refunds_and_bills_and_keeps_its_filters(visitor, gateway):
    page = visitor.page
    spent = "Rs 900 debited from A/c XX9034 to FERN BOOKS"
    monthly = "Rs 499 debited from A/c XX9034 to STREAMLEAF"
    post(
        gateway,
        [
            *(dated(f"{month}-07", monthly) for month in (10, 11, 12)),
            dated("12-01", spent),
            dated("12-03", "Refund of Rs 100 from FERN BOOKS credited to A/c XX9034"),
            dated("12-08", "Your River Power bill of Rs 1,840.00 is due on 05-Jan-2026"),
        ],
    )
    visitor.log_in()
    visitor.open("Spending")
    expect(visitor.card("Bills")).to_contain_text("River Power")
    expect(visitor.card("Recurring payments")).to_contain_text("STREAMLEAF")
    expect(visitor.card("Entries").get_by_text("refund", exact=True)).to_be_visible()
    assert ",in,100,INR," in visitor.download("Export CSV").read_text()

    visitor.card("By party").get_by_role("button", name="FERN BOOKS").click()
    expect(page).to_have_url(re.compile(r"#/spending\?party=FERN"))
    page.reload()
    expect(page.locator(".tile")).to_contain_text("₹800.00")
    page.go_back()
    expect(page.locator(".tile")).to_contain_text("₹2,297.00")

    page.get_by_role("button", name="Edit ₹900.00").click()
    expect(page.get_by_text(spent)).to_be_visible()
    visitor.press("Not a payment")
    expect(visitor.card("Marked as no payment")).to_be_visible()
    page.reload()
    visitor.card("Marked as no payment").get_by_text("1 message").click()
    visitor.press("Count it again")
    expect(page.locator(".tile")).to_contain_text("₹2,297.00")


def test_an_entry_is_saved_in_the_currency_that_was_typed(visitor, gateway):
    page = visitor.page
    post(gateway, [*PAYMENTS, dated("12-01", "A/c XX9034: Rs 45.00 FERN BOOKS")])
    visitor.log_in()
    visitor.open("Spending")
    visitor.card("Not in the totals").get_by_text("1 message in").click()
    visitor.press("Enter it")
    editor = page.locator(".correction")
    visitor.field("Currency", editor).fill("usd")
    visitor.choose("Direction", "out", editor)
    visitor.press("Save")
    expect(page.locator(".tile", has_text="$45.00")).to_be_visible()


def test_settings_are_set_in_a_page_whose_errors_name_no_flags(visitor, gateway):
    page = visitor.page
    visitor.expects_status(400)
    visitor.log_in()
    visitor.open("Settings")
    visitor.field("Currencies").fill("rupees")
    visitor.press("Save")
    expect(page.get_by_role("alert")).to_be_visible()
    assert "--" not in page.get_by_role("alert").inner_text()

    visitor.field("Currencies").fill("usd")
    visitor.choose("Time zone", "America/Chicago")
    visitor.choose("Dates such as 03/04", "month-first")
    visitor.press("Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    saved = gateway.client().get("/v1/preferences").json()
    assert [saved[name] for name in ("timezone", "currencies", "date_order")] == [
        "America/Chicago",
        ["USD"],
        "month-first",
    ]
