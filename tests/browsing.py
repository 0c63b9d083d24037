"""Reading the site, in a browser or as text."""

import html
import re

from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

SCRIPT = "<script>document.title='ran'</script>"
HOSTILE_NAME = 'Hawai\'i $(exit 3) "A&M"'


def open_page(browser, site, page, width=1280):
    screen = {"width": width, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    name, _, view = page.partition("#")
    browser.get("about:blank")
    browser.get(f"{(site / name).as_uri()}.html#{view}")


def until(browser, condition):
    return WebDriverWait(browser, 10, poll_frequency=0.02).until(lambda _: condition())


def find(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def texts(browser, selector):
    """Of the elements that are displayed."""
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].filter(each => each.getClientRects().length)"
        ".map(each => each.textContent.replace(/\\s+/g, ' ').trim())",
        selector,
    )


def headings(browser):
    return [cell.get_attribute("textContent") for cell in browser.find_elements(By.CSS_SELECTOR, "#teams thead th")]


def shown(browser, heading):
    return browser.execute_script(
        "return [...document.querySelectorAll('#teams tbody tr')].filter(row => row.offsetHeight)"
        f".map(row => row.cells[{headings(browser).index(heading)}].textContent.trim())"
    )


def follow(browser, link, title):
    link.send_keys(Keys.ENTER)
    until(browser, lambda: browser.title.startswith(title))


def box(browser, selector):
    return browser.execute_script("return document.querySelector(arguments[0]).getBoundingClientRect()", selector)


def page_text(site, page):
    markup = (site / f"{page}.html").read_text(encoding="utf-8")
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())
