"""What the name of a file or a folder says, where no LMS made it: a person, a class, or nothing much."""

import re
from pathlib import PurePosixPath

from labkit.instructor.lms.spelling import folded

# No word here may be somebody's name, as Winter, Friday, Best and Main are. One that is missing costs at
# most a question to the instructor, and one too many loses a student.
SECTIONS = "section sec tutorial seminar cohort"
LATE = "late stragglers resubmission resubmissions resubmitted resits extension extensions makeup"
CLASSES = f"""{SECTIONS} {LATE} sections class classes course students submissions submitted download
downloads week wk lab labs hw homework assignment assignments sheet term semester inbox export mail email
emails emailed desktop documents batch ontime"""
VERSIONS = f"{LATE} copy version final draft fixed updated corrected revised backup scratch playground"
WORK = f"""{VERSIONS} own work working older newer latest second third v rev attempt try test tests testing
untitled notebook notebooks submission submit solution solutions solved answer answers done complete
completed fix edit edited original orig handout checkpoint project code src data files archive temp tmp
experiment experiments notes practice linear regression ipynb helpers helper utils function functions
exercise exercises attachment attachments upload analysis report"""
OF_A_CLASS = set(CLASSES.split())
OF_ANYONE = OF_A_CLASS | set(WORK.split())
SMALL_WORDS = {"my", "of", "the", "old", "new"}  # a name only where they stand alone

ENDING = re.compile(r"\.ipynb.*$|\.(py|zip|pdf|docx|json)$", re.IGNORECASE)
DATE = re.compile(r"(?<!\d)20\d\d[-_.][01]\d[-_.][0-3]\d(?!\d)")
NOISE = re.compile(rf"{DATE.pattern}|\((\d+|s)\)|regression-labs(-main|-master)?")
VERSION = re.compile(rf"(?<=.)([ _(-]+(v\d+|({'|'.join(VERSIONS.split())})[ _-]?\d*)\)?)+$", re.IGNORECASE)
SECTION = re.compile(rf"\b({'|'.join(SECTIONS.split())}) ?([a-z]?\d+[a-z]?| [a-z])\b")


def stem(path: str) -> str:
    return ENDING.sub("", PurePosixPath(path).name)


def split(name: str) -> list[str]:
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W_]+", NOISE.sub(" ", folded(parted)))


def section(name: str) -> str:
    """The same for "Section_A" and "sectionA late"; "" for a name that is no section's."""
    found = SECTION.search(" ".join(split(name)))
    return f"{found[1]} {found[2].strip().upper()}" if found else ""


def is_late(path: str) -> bool:
    return any(word in LATE.split() for word in split(path))


def without_version(name: str) -> str:
    """ana_v2 and ana-Copy1 are versions. But "ana (1)" may be another Ana."""
    return VERSION.sub("", name)


class Vocabulary:
    """Reads names with one lab in mind, since its own words name nobody either."""

    def __init__(self, lab: str, all_labs: set[str]) -> None:
        self.lab, self.all_labs = lab, all_labs
        self.common = OF_ANYONE | {word for word in split(lab) if word.isalpha()}

    def person(self, name: str, owner: str = "") -> str:
        """What is left of a name without the words that anyone might use, and those of its `owner`."""
        if stem(name).isdigit():
            return stem(name)
        words = self._words(name)
        kept = [
            word for word in words if without_number(word) not in self.common and word not in split(owner)
        ]
        if len(kept) < len(words):
            kept = [word for word in kept if word not in SMALL_WORDS]
        is_a_versions_number = all(word.isdigit() and len(word) < 3 for word in kept)
        return "" if is_a_versions_number else " ".join(kept)

    def names_a_class(self, name: str) -> bool:
        if self.lab in name or DATE.search(name) or section(name):
            return not self.person(name)
        words = [without_number(word) for word in self._words(name)]
        others = [word for word in words if len(word) > 1 and word not in self.common | SMALL_WORDS]
        return not others and not OF_A_CLASS.isdisjoint(words)

    def student(self, name: str) -> str:
        """A name without the lab's, so that it is the same from week to week. "" if nothing else is in it."""
        if ".ipynb" in name.lower():
            name = stem(name)
        if self.lab not in name:
            return name
        if f"+{self.lab}+" in name:  # nbgrader's exchange: <student>+<lab>+<time>
            return name.partition("+")[0]
        rest = name.replace(f"Copy of {self.lab}", " ").replace(self.lab, " ").strip(" _-.")
        return rest if self.person(rest) else ""

    def _words(self, name: str) -> list[str]:
        name = stem(name)
        for lab in self.all_labs:
            name = re.sub(re.escape(lab), " ", name, flags=re.IGNORECASE)
        return SECTION.sub(" ", " ".join(split(name))).split()


def without_number(word: str) -> str:
    return word.rstrip("0123456789")
