"""Two ways to use the pages: a real browser, and a quick stand-in that fills in forms."""

import json
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urljoin

import pytest
import requests
from bs4 import BeautifulSoup
from selenium import webdriver
from selenium.common import TimeoutException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from simmock.mockserver.datasets import load_datasets

_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-back-forward-cache",  # it would hide what Back loses once a page has left it
    # These make a new process or frame for each page, or the address bar's own pages.
    "--disable-site-isolation-trials",
    "--disable-features=RenderDocument,SpareRendererForSitePerProcess,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1280,900",
)


class Browser(webdriver.Chrome):
    def one(self, selector):
        return self.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.find_elements(By.CSS_SELECTOR, selector)

    @property
    def text(self):
        return self.one("main").text

    def fill(self, selector, text):
        """Puts the text in at once, since typing it key by key is slow."""
        control = self.one(selector)
        self.execute_script("arguments[0].focus(); arguments[0].select()", control)
        self.execute_cdp_cmd("Input.insertText", {"text": text})
        return control

    def press(self, label):
        """Clicks the link or button, and waits for the next page."""
        path = f"(//a|//button)[normalize-space()='{label}']"
        self.leave_by(self.find_element(By.XPATH, path).click)

    def open_first(self, api, *labels):
        """The first dataset's page, and then these links. Each page less saves much time."""
        self.get(urljoin(api.url, _fetch("GET", api.url).html.select_one("a.name")["href"]))
        for label in labels:
            self.press(label)

    def leave_by(self, action):
        self.execute_script("window.left = true")
        action()
        self.until("return !window.left && document.readyState == 'complete'")

    def save(self):
        self.leave_by(self.one("button.primary").click)

    def texts(self, selector):
        """In one step, as a live page may change between two."""
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.innerText)"
        return [" ".join(each.split()) for each in self.execute_script(script, selector)]

    def shows(self, selector, *texts):
        """Waits for a live page to show just these."""
        with suppress(TimeoutException):
            WebDriverWait(self, 20, 0.05).until(lambda _: self.texts(selector) == list(texts))
        assert self.texts(selector) == list(texts)

    def until(self, script):
        WebDriverWait(self, 20, 0.02).until(lambda _: self.execute_script(script))


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    names = ("chromium", "chromium-browser", "google-chrome")
    binary, driver = (
        next(filter(None, map(shutil.which, names)), None),
        shutil.which("chromedriver"),
    )
    if not (binary and driver):
        pytest.fail(
            "These tests need `chromium` and `chromedriver` on PATH. "
            "On Debian: apt-get install chromium chromium-driver",
            pytrace=False,
        )
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in (*_FLAGS, f"--user-data-dir={tmp_path_factory.mktemp('profile')}"):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        browser = Browser(options, webdriver.ChromeService(driver))
    with browser:
        yield browser


@pytest.fixture
def browser(chromium):
    """Fails the test if a page broke its own policy, or a script failed."""
    yield chromium
    chromium.get("about:blank")
    assert [each for each in chromium.get_log("browser") if each["source"] != "network"] == []


def set_up(browser, command, on, off):
    browser.execute_cdp_cmd(command, on)
    yield
    browser.execute_cdp_cmd(command, off)


@pytest.fixture
def _phone(browser):
    size = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    usual = size | {"width": 0, "height": 0}
    yield from set_up(browser, "Emulation.setDeviceMetricsOverride", size, usual)


@pytest.fixture
def _no_scripts(browser):
    command = "Emulation.setScriptExecutionDisabled"
    yield from set_up(browser, command, {"value": True}, {"value": False})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Where the dashboard writes new datasets."""
    monkeypatch.chdir(tmp_path)
    return tmp_path / "simmock-datasets"


@pytest.fixture
def serve_file(serve, folder):
    """Serves one file, which the result has as `.file`."""

    def start(content, name="plain.yaml", **options):
        folder.mkdir(exist_ok=True)
        file = folder / name
        file.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
        api = serve(*load_datasets([file]), **options)
        api.file = file
        return api

    return start


@dataclass
class Page:
    response: requests.Response

    def __post_init__(self):
        self.status = self.response.status_code
        self.html = BeautifulSoup(self.response.text, "html.parser")
        self.text = " ".join(self.html.main.get_text().split())

    def texts(self, selector):
        return [" ".join(each.get_text().split()) for each in self.html.select(selector)]

    def url_of(self, label, nth=0):
        links = [a for a in self.html.select("a") if a.get_text().strip() == label]
        return urljoin(self.response.url, links[nth]["href"])

    def follow(self, label, nth=0):
        return _fetch("GET", self.url_of(label, nth))

    @property
    def fields(self):
        """What a browser would send."""
        fields = {}
        for control in self.html.select("form[method=post] :is(input, textarea, select)"):
            if control.name == "textarea":
                value = control.get_text().removeprefix("\n").replace("\r", "\n")
            elif control.name == "select":
                value = control.select_one("[selected]")["value"]
            elif control.get("type") != "checkbox" or control.has_attr("checked"):
                value = control.get("value", "on" * control.has_attr("checked"))
            else:
                continue
            fields.setdefault(control["name"], []).append(value.replace("\n", "\r\n"))
        return fields

    def submit(self, changes=(), headers=None, **more):
        url = urljoin(self.response.url, self.html.select_one("form[method=post]")["action"])
        return _fetch("POST", url, data=self.fields | dict(changes) | more, headers=headers)


def _fetch(method, url, **options):
    with requests.Session() as session:
        session.trust_env = False
        return Page(session.request(method, url, timeout=30, **options))


@pytest.fixture
def visit():
    return lambda api, path="/", **options: _fetch("GET", api.url + path, **options)
