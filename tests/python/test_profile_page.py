"""The profiler's page in a browser, used as a person uses it."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "docs/examples"
SOURCE = (HERE / "profiled.asc").read_text().splitlines()


def line_with(words):
    return next(number for number, line in enumerate(SOURCE, 1) if words in line)


@dataclass
class Profile:
    folder: Path
    terminal: str

    @property
    def launches(self):
        return json.loads((self.folder / "summary.json").read_text())["kernels"]


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    made = {}

    def make(*arguments, cwd=HERE):
        if arguments not in made:
            folder = tmp_path_factory.mktemp("profile")
            command = ["belay", "profile", "--out", folder, *arguments]
            made[arguments] = Profile(
                folder, subprocess.run(command, cwd=cwd, check=True, capture_output=True).stderr.decode()
            )
        return made[arguments]

    return make


@pytest.fixture(scope="module")
def tiles(profile):
    return profile("profiled.asc", "--", "tiles")


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, profile, launch=1):
        self.driver.get("about:blank")
        self.driver.get((profile.folder / "report.html").as_uri())
        if launch != 1:
            Select(self.one("#kernels")).select_by_index(launch - 1)

    def one(self, query):
        return self.driver.find_element(By.CSS_SELECTOR, query)

    def all(self, query):
        return self.driver.find_elements(By.CSS_SELECTOR, query)

    def text(self, query):
        return self.one(query).get_property("textContent")

    def rows(self, query):
        script = (
            "return [...document.querySelectorAll(arguments[0])].map(row => [...row.cells].map(c => c.textContent))"
        )
        return self.driver.execute_script(script, f"{query} tr")

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def tab_to(self, query):
        for _ in range(60):
            self.press(Keys.TAB)
            if self.driver.execute_script("return document.activeElement.matches(arguments[0])", query):
                return self.driver.switch_to.active_element
        pytest.fail(f"the keyboard does not reach {query}")

    def is_in_view(self, query):
        script = """const element = document.querySelector(arguments[0]), box = element.getBoundingClientRect();
            return element.contains(document.elementFromPoint(box.left + 5, box.top + box.height / 2));"""
        return self.driver.execute_script(script, query)

    def wait_until(self, condition):
        WebDriverWait(self.driver, 30).until(lambda _: condition())

    @property
    def marked_line(self):
        return int(self.text("#source .selected .number"))

    @property
    def span(self):
        return float(self.text("#range").split()[0])

    def time_of_line(self, number):
        return float(self.text(f"#source div:nth-of-type({number}) .cost").split()[0])


@pytest.fixture(scope="module")
def page():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for switch in ("headless", "disable-gpu", "disable-quic", "disable-component-update", "disable-smooth-scrolling"):
        options.add_argument(f"--{switch}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    # A page that is kept alive would hide what Back does to one that is loaded again.
    options.add_argument("--disable-features=BackForwardCache")
    # Chromium does not start as root with its sandbox.
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        screen = {"width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": False}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        yield Page(driver)


def test_the_memory_map_names_each_buffer(page, profile):
    page.open(profile(str(EXAMPLES / "attention.asc")))
    names = [row[1] for row in page.rows("#memories") if row[1] != "written"]
    assert names[:7] == ["scores", "weights", "total", "max", "sum", "decay", "scratch"]
    # The rest are what Matmul reserves for the cube.
    kernel = (EXAMPLES / "attention_kernel.h").read_text().splitlines()
    assert all("REGIST_MATMUL_OBJ" in kernel[int(name.removeprefix("line ")) - 1] for name in names[7:])


def test_a_queue_shows_all_that_it_reserves(page, tiles):
    page.open(tiles, 7)
    assert [row[1:3] for row in page.rows("#memories")] == [["in", "64 KiB"], ["out", "64 KiB"]]


def test_an_add_that_memory_bounds_lies_just_under_the_labelled_roof(page, tiles):
    page.open(tiles, 7)
    x1, y1, x2, y2 = (float(page.one("#bandwidth-roof").get_dom_attribute(name)) for name in ("x1", "y1", "x2", "y2"))
    x, y = (float(page.one("#roofline circle").get_dom_attribute(name)) for name in ("cx", "cy"))
    assert y >= y1 + (y2 - y1) * (x - x1) / (x2 - x1)
    assert 50 < int(re.search(r"vector: (\d+)% of its roof", page.text("#roofline"))[1]) <= 100
    assert re.search(r"memory: [\d.]+ TB/s.*vector peak", page.text("#roofline"))


def test_a_line_has_its_whole_time_and_never_more_than_the_kernel(page, profile, tiles):
    others = profile("profiled.asc", "--", "others")
    page.open(others)
    assert page.time_of_line(line_with("Four.")) == pytest.approx(
        4 * page.time_of_line(line_with("One call.")), rel=0.05
    )
    page.open(others, 2)
    assert 0.9 < page.time_of_line(line_with("cores' copy")) / others.launches[1]["estimated_us"] <= 1
    page.open(tiles)
    assert 0.5 < page.time_of_line(line_with("The load")) / tiles.launches[0]["estimated_us"] <= 1


def test_each_launch_has_an_entry_and_a_timeline_and_all_three_outputs_agree(page, tiles):
    page.open(tiles)
    labels = [option.text for option in page.all("#kernels option")]
    assert len(labels) == 7
    for number, (tile, launch) in enumerate(zip((64, 128, 256, 512, 1024, 4096, 8192), tiles.launches, strict=True)):
        time = re.findall(r"estimated time +([\d.]+) us", tiles.terminal)[number]
        assert float(time) == pytest.approx(launch["estimated_us"], abs=0.006)
        shown = re.fullmatch(rf"{number + 1}\. add<kTile = {tile}U?>: ([\d.]+) µs, 48 blocks on \w+", labels[number])
        assert float(shown[1]) == pytest.approx(float(time), abs=0.011)
        Select(page.one("#kernels")).select_by_index(number)
        assert page.one("#timeline").size["height"] > 48 * 10
        costliest = launch["lines"][0]
        assert page.time_of_line(costliest["line"]) == pytest.approx(costliest["busy_us"], abs=0.006)
        assert page.rows("#lines")[0][1:3] == [costliest["pipe"], f"profiled.asc:{costliest['line']}"]


def test_back_returns_to_the_chosen_launch(page, tiles):
    page.open(tiles, 6)
    figures = page.text("#figures")
    page.driver.get((tiles.folder / "summary.json").as_uri())
    page.driver.back()
    assert Select(page.one("#kernels")).first_selected_option.text.startswith("6. ")
    assert page.text("#figures") == figures


def test_the_keyboard_selects_advice_instructions_and_buffers_with_visible_focus(page, tiles):
    page.open(tiles)
    assert page.tab_to("#advice button").value_of_css_property("outline-style") == "solid"
    page.press(Keys.ENTER)
    assert page.marked_line == tiles.launches[0]["advice"][0]["line"]

    page.tab_to("#timeline")
    assert page.one("#tracks").value_of_css_property("outline-style") == "solid"
    page.press(Keys.RIGHT, Keys.DOWN)
    first = page.text("#selection")
    assert first.startswith("DataCopy on MTE2 of vector core 0")
    assert page.marked_line == line_with("The load")
    page.press(Keys.RIGHT)
    assert page.text("#selection") != first

    page.tab_to("#memories button")
    page.press(Keys.ENTER)
    assert page.marked_line == line_with("InitBuffer(in")


def test_advice_brings_its_line_into_view(page, tiles):
    page.open(tiles)
    assert not page.is_in_view("#source .selected")
    page.one("#advice button").click()
    assert page.is_in_view("#source .selected")


def test_many_cores_fit_and_the_wheel_scrolls_and_zooms_gently(page, tiles):
    page.open(tiles, 7)
    tracks, span = page.one("#tracks"), page.span
    assert 48 * tracks.size["height"] / page.one("#timeline").size["height"] >= 20
    page.driver.execute_script("arguments[0].scrollIntoView()", tracks)
    origin = ScrollOrigin.from_viewport(700, 200)
    ActionChains(page.driver).scroll_from_origin(origin, 0, 120).perform()
    page.wait_until(lambda: tracks.get_property("scrollTop") > 0)
    assert page.span == span

    # A small pinch comes as many small turns of the wheel with Ctrl.
    turn = {"type": "mouseWheel", "x": 700, "y": 200, "deltaX": 0, "deltaY": -3, "modifiers": 2}
    for _ in range(30):
        page.driver.execute_cdp_cmd("Input.dispatchMouseEvent", turn)
    page.wait_until(lambda: span / page.span > 1.3)
    assert span / page.span < 2


def test_a_click_selects_an_instruction_and_the_source_stays_text(page, tiles):
    page.open(tiles, 7)
    page.one("#tall").click()
    page.driver.execute_script("arguments[0].scrollIntoView()", page.one("#tracks"))
    for kind in ("mousePressed", "mouseReleased"):
        page.driver.execute_cdp_cmd(
            "Input.dispatchMouseEvent", {"type": kind, "x": 800, "y": 27, "button": "left", "clickCount": 1}
        )
    assert page.text("#selection").startswith("DataCopy on MTE2 of vector core 0")
    assert '</script><script>document.title = "ran"' in page.text("#source")
    assert page.driver.title == "Belay profile"
    assert not page.all("#injected")


def test_a_program_built_elsewhere_and_a_simt_kernel_show_their_source(page, profile, tmp_path):
    command = ["belay-cc", "--npu-arch=dav-3510", "--enable-simt", "dav3510/simt.asc", "-o", tmp_path / "simt"]
    subprocess.run(command, cwd=EXAMPLES, check=True)
    page.open(profile("./simt", cwd=tmp_path))
    assert "could not be read" not in page.text("#source")
    assert "void SwapWarps" in page.text("#source")


def test_two_launches_are_compared_by_pipe_and_by_line(page, tiles):
    page.open(tiles, 7)
    Select(page.one("#others")).select_by_value("1")
    slow, fast = tiles.launches[0], tiles.launches[6]

    def times(row):
        return [float(cell.split()[0]) for cell in row[1:]]

    def expected(member, **keys):
        a, b = (next(e["busy_us"] for e in launch[member] if keys.items() <= e.items()) for launch in (slow, fast))
        return pytest.approx([a, b, b - a], abs=0.011)

    assert times(next(row for row in page.rows("#compared-pipes") if row[0] == "vector MTE2")) == expected(
        "pipes", pipe="MTE2"
    )
    load = next(row for row in page.rows("#compared-lines") if "The load" in row[0])
    assert times(load) == expected("lines", line=line_with("The load"))


def test_an_earlier_run_is_compared_though_its_lines_have_moved(page, tiles, tmp_path):
    earlier = tiles.launches[0]
    for line in earlier["lines"]:
        line["line"] += 3
    (tmp_path / "summary.json").write_text(json.dumps({"version": 1, "kernels": [earlier]}))
    page.open(tiles)
    page.one("#summary").send_keys(str(tmp_path / "summary.json"))
    page.wait_until(page.one("#comparison").is_displayed)
    assert {row[3] for row in page.rows("#compared-lines")[1:]} == {"0.00 µs"}

    page.one("#summary").send_keys(str(tiles.folder / "trace.json"))
    page.wait_until(lambda: "trace.json is no summary.json" in page.text("#problem"))


def test_a_summary_without_the_text_of_its_lines_is_compared_by_their_numbers(page, tiles, tmp_path):
    load = {"file": "profiled.asc", "line": line_with("The load"), "call": "DataCopy", "pipe": "MTE2", "busy_us": 5}
    launch = {"name": "add", "estimated_us": 9, "part": "Ascend910B1", "blocks": 48, "pipes": [], "lines": [load]}
    (tmp_path / "old.json").write_text(json.dumps({"version": 1, "kernels": [launch]}))
    page.open(tiles)
    page.one("#summary").send_keys(str(tmp_path / "old.json"))
    page.wait_until(page.one("#comparison").is_displayed)
    assert next(row for row in page.rows("#compared-lines") if "The load" in row[0])[1] == "5.00 µs"
