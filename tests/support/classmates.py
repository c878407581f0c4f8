"""Classes of honest students and copiers, written by a model that had not seen how flags are raised."""

import json

from labkit.common.course import Course
from labkit.grader.verdicts import Result, State, Status, Verdict
from labkit.instructor import bundles
from labkit.instructor.marking import likeness
from labkit.instructor.scoring.attempts import Chosen, Entry
from labkit.instructor.scoring.standing import Standing
from labkit.instructor.store.attempts import Attempt
from tests.support.course import ROOT

CLASSES = json.loads((ROOT / "tests" / "samples" / "classmates.json").read_bytes())


def standing_of(student, code, written, content=None, attachment=0):
    verdicts = {name: Verdict(State.PASSED, "", source) for name, source in code.items()}
    attempt = Attempt(student, {"lab.ipynb": content or student}, attachment=attachment, paths=[student])
    result = Result(Status.GRADED, [], verdicts, written)
    return Standing(student, result, chosen=Chosen(Entry(attempt, None, None), result))


def flags_among(lab, students):
    standings = [standing_of(each["student"], each["code"], each["written"]) for each in students]
    return likeness.flags(bundles.published(Course(ROOT), lab), standings)


def honest_but_flagged(lab):
    return list(flags_among(lab, [each for each in CLASSES[lab] if not each["copied"]]))


def copiers_missed(lab):
    """Those with no flag that names their source, on what they copied."""
    flags, missed = flags_among(lab, CLASSES[lab]), []
    for each in filter(lambda each: each["copied"], CLASSES[lab]):
        source = likeness.PUBLISHED if each["copied"]["from"] == "published" else each["copied"]["from"]
        is_code = each["copied"]["what"] == "code"
        theirs = [flag for flag in flags.get(each["student"], []) if (flag.about == likeness.CODE) == is_code]
        if not any(source in flag.others for flag in theirs):
            missed.append(each["student"])
    return missed
