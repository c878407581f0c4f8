"""The feedback page and the report, with a student who writes HTML everywhere."""

from playwright.sync_api import expect

from labkit.common import notebook
from tests.support.course import LAB, NO_HALF, QUESTION, ROOT, Work, cost

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
ANSWER = f"""Squares punish $\\frac{{1}}{{2}} e^2$ more. {SCRIPT} $\\text{{{SCRIPT}}}$ $\\href{{javascript:ran=1}}{{x}}$

[a link](javascript:ran=1) ![a picture](http://127.0.0.1:9/seen.png)

```{SCRIPT}
a < b
```

</div></textarea>
{SCRIPT}"""


def marked_up():
    work = Work().answer(f"# {SCRIPT}\n" + cost(NO_HALF)).write(QUESTION, ANSWER)
    work.add(f"print('my own output', {SCRIPT!r})\nplt.plot([1, 2])\nraise ValueError({SCRIPT!r})")
    plotting = work.cells[work.cells.index(work["compute_cost-answer"]) - 1]
    work.add(SCRIPT, kind="markdown").add(SCRIPT, kind="raw")
    bundle = {
        "text/html": SCRIPT,
        "application/javascript": "window.ran = 1",
        "image/svg+xml": f"<svg>{SCRIPT}</svg>",
    }
    outputs = [
        {"output_type": "display_data", "data": data, "metadata": {}}
        for data in (bundle, {"image/png": f'">{SCRIPT}'})
    ]
    work.book["metadata"]["title"] = SCRIPT
    work.each(lambda cell: notebook.role(cell) == "display" and cell.update(outputs=outputs))
    worked = notebook.read(ROOT / "solutions" / LAB / f"{LAB}.ipynb")["cells"]
    plotting["outputs"] = [*outputs, next(output for cell in worked for output in cell.get("outputs", []))]
    return {"mine.ipynb": work, "page.html": SCRIPT.encode()}


def assert_inert(tab):
    assert tab.evaluate("window.ran") is None
    assert tab.locator("[onerror], [href^='javascript:ran'], img[src='x'], img[src^='http']").count() == 0
    expect(tab.locator("body")).to_contain_text("<script>window.ran = 1</script>")


def test_the_pages_work_offline_and_run_nothing(tab, course):
    course.hand_in("ann", marked_up())
    course.graded()
    course.labs("feedback", LAB)
    course.labs("report", LAB)
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    feedback, report = (
        course.folder("feedback", "ann", LAB) / f"{LAB}.html",
        course.grading / "reports" / f"{LAB}.html",
    )
    for page in (report, feedback):
        tab.goto(page.as_uri())
        expect(tab.locator("body")).to_contain_text("exactly twice the expected value")
        assert_inert(tab)
        assert tab.locator("script").count() == 0
    top, bottom = (number.bounding_box() for number in tab.locator(".answer mfrac mn").all())
    assert top["y"] + top["height"] <= bottom["y"], "the fraction is drawn as one"
    assert len(requests) == 2
