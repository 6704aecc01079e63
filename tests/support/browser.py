"""Debian's Chromium, headless and cut off from the network."""

import os
import shutil
from contextlib import contextmanager

from support.paths import installed

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@contextmanager
def launch_chromium():
    """Playwright gives each launch a new profile folder."""
    from playwright.sync_api import sync_playwright  # slow to import, and most tests do without it

    program = installed(shutil.which("chromium") or "/usr/bin/chromium", "Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=FLAGS, chromium_sandbox=os.geteuid() != 0
        )
        yield browser
        browser.close()


def watched_page(context, complaints):
    """A page that adds its console errors, exceptions, dialogs and network requests to `complaints`."""

    def on_request(request):
        if not request.url.startswith(("data:", "blob:")) and not (
            request.url.startswith("file:") and request.is_navigation_request()
        ):
            complaints.append(f"request for {request.url}")

    def on_console(message):
        if message.type == "error":
            complaints.append(f"console: {message.text}")

    def on_dialog(dialog):
        complaints.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    page = context.new_page()
    page.on("request", on_request)
    page.on("console", on_console)
    page.on("dialog", on_dialog)
    page.on("pageerror", lambda error: complaints.append(f"exception: {error}"))
    return page
