"""Someone at the console, in a real browser."""

import json
import re

from playwright.sync_api import expect

REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (e) => console.error(`Violated ${e.violatedDirective}`))
"""


class Visitor:
    def __init__(self, page, gateway):
        self.page = page
        self.gateway = gateway
        self.faults = []
        self._expected_statuses = set()
        page.add_init_script(REPORT_VIOLATIONS)
        page.on("console", self._note_message)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("request", self._note_request)

    def expects_status(self, status):
        """Chromium logs each refused request as an error, even one that the page deals with."""
        self._expected_statuses.add(status)

    def log_in(self, role="app", owner=None):
        self.page.goto(f"{self.gateway.url}/console")
        self.field("API key").fill(self.gateway.key(role, owner))
        self.page.keyboard.press("Enter")
        expect(self.page.get_by_role("navigation")).to_be_visible()

    def open(self, title):
        self.page.get_by_role("navigation").get_by_role("link", name=title, exact=True).click()
        expect(self.page.get_by_role("heading", level=1)).to_have_text(title)

    def pages(self):
        return self.page.get_by_role("navigation").get_by_role("link").all_inner_texts()

    def field(self, label, within=None):
        return (within or self.page).get_by_label(label, exact=True)

    def choose(self, label, option, within=None):
        chooser = (within or self.page).get_by_role("combobox", name=label, exact=True)
        chooser.select_option(option)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def card(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def ask(self, question):
        self.field("Question").fill(question)
        self.page.keyboard.press("Enter")
        return self.page.get_by_role("article").first

    def drop(self, name, content):
        text = content if isinstance(content, str) else json.dumps(content)
        carried = self.page.evaluate_handle(
            """([name, text]) => {
                const carried = new DataTransfer();
                carried.items.add(new File([text], name));
                return carried;
            }""",
            [name, text],
        )
        self.page.locator(".drop").dispatch_event("drop", {"dataTransfer": carried})
        return self.card(name)

    def download(self, button):
        with self.page.expect_download() as started:
            self.press(button)
        return started.value.path()

    def settle(self):
        expect(self.page.locator("[aria-busy]")).to_have_count(0)

    def overflow(self):
        return self.page.evaluate("document.documentElement.scrollWidth - innerWidth")

    def _note_message(self, message):
        refused = re.match(r"Failed to load resource: .* status of (\d+)", message.text)
        is_expected = refused and int(refused[1]) in self._expected_statuses
        if message.type in ("error", "warning") and not is_expected:
            self.faults.append(message.text)

    def _note_request(self, request):
        if not request.url.removeprefix("blob:").startswith(f"{self.gateway.url}/"):
            self.faults.append(f"A request to {request.url}")
