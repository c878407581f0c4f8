"""Whatever is downloaded in whatever order, and what an instructor can do about it."""

import base64
import random
import shutil
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from labkit.common.clock import Clock
from labkit.grader.verdicts import Result, State, Status, Verdict
from labkit.instructor.scoring.attempts import choose
from labkit.instructor.scoring.record import Record
from labkit.instructor.store.attempts import Attempt, Origin
from labkit.instructor.store.database import split_at_long_strings
from labkit.instructor.store.decisions import Collect, Step, Undo
from tests.support.course import FULL, LAB, NO_HALF, QUESTION, Work, cost
from tests.support.pretend import Sketch

RIGHT, WRONG, LOST = bytes(Work()), bytes(Work().answer(cost(NO_HALF))), FULL - 4


def counted(events):
    """The content that counts for each student. Content "pdf" holds no notebook."""
    steps = [Step(LAB, "", [event], id=number) for number, event in enumerate(events, 1)]
    students = Record.of(steps, LAB, Clock(ZoneInfo("UTC"))).students

    def result_of(attempt):
        exercises = {} if attempt.files["lab"] == "pdf" else {"f": Verdict(State.PASSED, "")}
        return Result(Status.GRADED, ["a note"], exercises)

    return {
        name: choose(each, result_of, set()).entry.attempt.files["lab"] for name, each in students.items()
    }


def attempt(student, content, lms, date):
    if lms == "Canvas":
        return Attempt(student, {"lab": content}, attachment=date, origin=Origin(lms, student), paths=["lab"])
    time = f"2026-10-{date:02} 10:00:00" if lms == "Blackboard" else ""
    return Attempt(student, {"lab": content}, lms_time=time, origin=Origin(lms, student), paths=["lab"])


@st.composite
def downloads(draw, systems):
    """What three students handed in on each day, and downloads that each caught some of it."""
    lms = draw(st.sampled_from(systems))
    contents = st.sampled_from(["a", "b", "c", "pdf"])
    handed_in = draw(
        st.dictionaries(st.tuples(st.sampled_from("xyz"), st.integers(1, 6)), contents, min_size=1)
    )
    attempts = [attempt(student, content, lms, day) for (student, day), content in handed_in.items()]
    caught = st.lists(st.sampled_from(attempts), min_size=1, unique_by=lambda each: each.student)
    return [Collect(each) for each in draw(st.lists(caught, min_size=1, max_size=5))]


@given(downloads(["Canvas", "Blackboard", "Moodle"]), st.data())
def test_collecting_anything_again_changes_nothing(events, data):
    assert counted(events + data.draw(st.lists(st.sampled_from(events)))) == counted(events)


@given(downloads(["Canvas", "Blackboard"]), st.data())
def test_dated_downloads_give_the_latest_notebook_in_any_order(events, data):
    attempts = sorted(
        (a for event in events for a in event.attempts), key=lambda a: (a.attachment, a.lms_time)
    )
    latest = {a.student: "pdf" for a in attempts} | {
        a.student: a.files["lab"] for a in attempts if a.files["lab"] != "pdf"
    }
    assert counted(data.draw(st.permutations(events))) == latest


@given(downloads(["Canvas", "Moodle"]), st.data())
def test_an_undone_collection_never_happened(events, data):
    index = data.draw(st.integers(0, len(events) - 1))
    assert counted([*events, Undo(index + 1)]) == counted(events[:index] + events[index + 1 :])


def test_an_instructor_lists_chooses_undoes_and_removes(course):
    monday = {"ana_12_400_lab.ipynb": WRONG, "test_99_401_lab.ipynb": RIGHT}
    friday = {"ana_12_480_lab.ipynb": RIGHT, "bo_13_481_lab.ipynb": RIGHT}

    def scores():
        return {student: float(row["score"]) for student, row in course.rows().items()}

    course.collect(monday)
    assert "ana (12): compute_cost 0 → 4; now 17" in course.collect(friday)
    assert "(0 new or changed)" in course.collect(monday) and scores() == {"12": FULL, "13": FULL, "99": FULL}
    first, second = course.labs("attempts", LAB, "ana").splitlines()
    assert "attachment 400" in first and "(counts)" in second

    course.labs("choose", LAB, "12", "1")
    course.labs("remove", LAB, "99")
    course.collect(monday | {"ana_12_400_lab.ipynb": WRONG, "cy_14_402_notes.ipynb": RIGHT})
    course.collect({"ana_12_500_lab.ipynb": Work().write(QUESTION, "Later.")})
    assert scores() == {"12": LOST, "13": FULL, "14": FULL} and "99" not in course.auto_scores()
    course.labs("attempts", LAB, "12", "-o", "out")
    assert (course.root / "out" / "attempt-1" / "lab.ipynb").read_bytes() == WRONG
    assert "is there already" in course.labs("attempts", LAB, "12", "-o", "out", ok=False)

    course.mark("13", "cost_grid", 1)
    for step in ("2", "4"):  # Friday's download, and the removal
        course.labs("undo", LAB, step)
    assert (
        scores() == {"12": LOST, "14": FULL, "99": FULL}
        and course.labs("attempts", LAB).count("(undone)") == 2
    )
    course.collect(friday)
    course.labs("choose", LAB, "12", "latest")
    assert scores() == {"12": FULL, "13": FULL - 3, "14": FULL, "99": FULL}, "and the mark is still there"


def test_a_later_attempt_with_no_notebook_hides_nothing(course):
    name = "Week 2_ana_attempt_2026-10-{}-10-00-00_{}".format
    course.collect({name("05", "lab.ipynb"): RIGHT, name("06", "notes.pdf"): b"%PDF-1.4"})
    row = course.rows()["ana"]
    assert row["score"] == str(FULL) and "attempt 2 has no notebook" in row["note"]


def test_work_put_into_submitted_is_a_new_attempt_and_loses_none(course):
    course.collect({"ana_12_400_lab.ipynb": WRONG})
    for content, score in [(RIGHT, FULL), (WRONG, LOST), (RIGHT, FULL)]:
        course.hand_in("12", {"lab.ipynb": content})
        assert course.graded()["12"]["score"] == str(score)
    course.collect({"ana_12_400_lab.ipynb": WRONG})
    assert course.rows()["12"]["score"] == str(FULL)
    course.labs("choose", LAB, "12", "1")
    assert course.rows()["12"]["score"] == str(LOST)


def test_marks_given_anonymously_reach_the_row_once_canvas_shows_names(course):
    (course.root / "sheet.csv").write_text(
        'Student,ID,02-cost (5)\nPoints Possible,,20\n"A, S",1001,\n"B, S",1002,\n'
    )
    course.collect({"anon_1002_77_lab.ipynb": Work().write(QUESTION, "Because.")})
    course.labs("score", LAB, "anon 1002", QUESTION, "2")
    export = ("export", LAB, "-o", "filled.csv", "--into", "sheet.csv")
    assert "anonymously" in course.labs(*export, ok=False)
    course.collect({"as_1001_77_lab.ipynb": Work().write(QUESTION, "Because.")})
    course.labs(*export)
    assert (course.root / "filled.csv").read_text().splitlines()[2:] == ['"A, S",1001,19.00']


def test_equal_content_is_stored_once(course):
    picture = base64.b64encode(random.Random(0).randbytes(600_000)).decode()
    output = {"output_type": "display_data", "data": {"image/png": picture}, "metadata": {}}

    def with_picture(number):
        work = Work().write(QUESTION, f"Answer {number}.")
        next(cell for cell in work.cells if cell["metadata"].get("tags") == ["display"])["outputs"] = [output]
        return bytes(work)

    files = {f"s{number}.ipynb": with_picture(number) for number in range(12)}
    course.collect(files)
    stored = sum(path.stat().st_size for path in course.grading.rglob("*") if path.is_file())
    assert stored < 0.4 * sum(map(len, files.values()))


@given(st.lists(st.sampled_from([b'"', b"a", b"b" * 3000, b"c" * 5000]), max_size=12).map(b"".join))
def test_a_file_is_the_sum_of_its_pieces(content):
    assert b"".join(split_at_long_strings(content)) == content


def test_a_hand_edit_keeps_what_canvas_said(course):
    (course.root / "sheet.csv").write_text(
        'Student,ID,02-cost (5)\nPoints Possible,,20\n"A, S",1001,\n"B, S",1002,\n'
    )

    def sent():
        course.labs("export", LAB, "-o", "filled.csv", "--into", "sheet.csv")
        return (course.root / "filled.csv").read_text().splitlines()[2:]

    course.collect({"blue_1002_400_lab.ipynb": WRONG})
    course.collect({"blue_1001_450_lab.ipynb": WRONG})
    course.collect({"blue_LATE_1002_480_lab.ipynb": Work().answer("pass")})
    course.hand_in("1002", {"lab.ipynb": RIGHT})
    assert "late, says Canvas" in course.graded()["1002"]["note"] and sent() == ['"B, S",1002,17.00']
    course.labs("choose", LAB, "1002", "1")
    assert sent() == ['"B, S",1002,13.00']


def test_a_hand_edit_counts_over_a_later_time_and_over_a_choice(course):
    course.set('c.LateSubmissionPlugin.penalty_method = "zero"')
    course.labs("due", LAB, "2026-10-05")
    name = "Week 2_ana_attempt_2026-10-{}-10-00-00_lab.ipynb".format
    download = {name("04"): WRONG, name("06"): RIGHT}
    course.collect(download)
    course.hand_in("ana", {"timestamp.txt": b"2026-10-05 10:00:00 UTC"})
    assert "ana: late penalty 17 → 0; now 17" in course.collect(download)

    course.labs("choose", LAB, "ana", "1")
    course.labs("attempts", LAB, "ana", "-o", "out")
    shutil.copytree(
        course.root / "out" / "attempt-1", course.folder("submitted", "ana", LAB), dirs_exist_ok=True
    )
    course.hand_in("ana", {"lab.ipynb": RIGHT})
    assert course.graded()["ana"]["score"] == str(FULL)
    course.hand_in(
        "ana", {"lab.ipynb": WRONG, "timestamp.txt": b"2026-10-09 10:00:00 UTC"}
    )  # nbgrader collect
    assert "The work of ana there does not count" in course.labs("grade", LAB)
    assert course.rows()["ana"]["score"] == str(FULL)


def test_undo_takes_the_last_step_that_the_instructor_has_seen(course):
    course.collect({"ana.ipynb": WRONG, "bo.ipynb": WRONG})
    said = course.collect({"bo.ipynb": RIGHT})
    assert "replaces an earlier one, for bo (step 1)" in said and f"labs undo {LAB} 2" in said
    course.hand_in("ana", {"ana.ipynb": RIGHT})
    assert "Undid step 2" in course.labs("undo", LAB)
    assert [float(row["score"]) for row in course.rows().values()] == [FULL, LOST]


def test_files_past_an_attempts_limit_leave_a_note(pretend):
    files = {"a.ipynb": Sketch()} | {f"{number}.csv": b"1" for number in range(201)}
    pretend.hand_in("ana", files)
    pretend.collect({f"bo/{name}": content for name, content in files.items()})
    assert ["2 of its files were left out" in row["note"] for row in pretend.rows().values()] == [True, True]
