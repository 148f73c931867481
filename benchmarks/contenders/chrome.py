"""The same Chrome and page size for every Selenium contender."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


def start_chrome() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    flags = ["--headless=new", "--disable-background-networking", "--disable-component-update", "--no-first-run"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", *["--no-sandbox"] * (os.geteuid() == 0)]
    for flag in flags:
        options.add_argument(flag)
    driver = webdriver.Chrome(options, Service(shutil.which("chromedriver")))
    size = {"width": 1280, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    return driver
