"""The tour in bare Selenium, with one JPEG a step. Prints the seconds that the eight steps take."""

import sys
import time

from selenium.webdriver.common.by import By

from benchmarks.contenders.chrome import start_chrome

site, driver = sys.argv[1], start_chrome()
HEADING = "//*[contains(text(), 'Command Line Interface')]"
steps = [
    lambda: driver.get(f"{site}/index.html"),
    lambda: driver.find_element(By.LINK_TEXT, "Library Reference").click(),
    lambda: driver.get(f"{site}/library/json.html"),
    lambda: driver.execute_script("arguments[0].scrollIntoView()", driver.find_element(By.XPATH, HEADING)),
    lambda: driver.execute_script("scrollBy(0, 800)"),
    lambda: driver.get(f"{site}/library/stdtypes.html"),
    lambda: driver.execute_script("scrollBy(0, 800)"),
    driver.back,
]
time.sleep(2)  # The others' Chrome has this long to finish starting, during the first reply.
began = time.monotonic()
for step in steps:
    step()
    driver.execute_cdp_cmd("Page.captureScreenshot", {"format": "jpeg", "quality": 70})
print(time.monotonic() - began)
driver.quit()
