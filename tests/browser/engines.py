"""Firefox and WebKit through Selenium. Only drivers that are installed are used, so nothing is fetched."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver

from .harness import free_port

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
GECKODRIVER = shutil.which("geckodriver") or shutil.which(Path(sys.prefix, "geckodriver/bin/geckodriver"))


def need(**programs):
    """Skip without a program, unless this is a machine on which .ci/browsers installs them all."""
    if missing := [name for name, path in programs.items() if not path]:
        required = os.getenv("TEACHREG_REQUIRE_BROWSER") and all(map(shutil.which, ["apt-get", "micromamba"]))
        (pytest.fail if required else pytest.skip)(f"no {' or '.join(missing)}: run .ci/browsers")


@contextmanager
def firefox(folder):
    need(firefox=FIREFOX, geckodriver=GECKODRIVER)
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # it reaches no host by name
    options.set_preference("network.proxy.type", 0)
    service = webdriver.FirefoxService(GECKODRIVER, env=os.environ | {"HOME": str(folder)})
    with webdriver.Firefox(options, service) as driver:
        driver.set_window_size(1100, 800)
        yield driver


@contextmanager
def virtual_screen():
    """WebKitGTK has no headless mode. Yield the name of a display."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit(folder):
    program = shutil.which("WebKitWebDriver")
    need(WebKitWebDriver=program, Xvfb=shutil.which("Xvfb"))
    with virtual_screen() as display:
        settings = {"DISPLAY": display, "HOME": str(folder)}
        service = webdriver.WebKitGTKService(program, free_port(), env=os.environ | settings)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            driver.set_window_size(1100, 800)
            yield driver


ENGINES = {"firefox": firefox, "webkit": webkit}
