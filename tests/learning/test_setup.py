"""run.py's decisions, with a real environment and with pip's slow installs left out."""

import pytest

import run


@pytest.fixture
def setup(tmp_path, monkeypatch):
    """Returns a function that sets up in a folder, and gives the pip commands that it wanted."""

    def setup(folder, fails=False):
        root, commands = tmp_path / folder, []
        for name in ("requirements.txt", "pyproject.toml"):
            root.mkdir(exist_ok=True)
            (root / name).touch()
        python = root / run.PYTHON.relative_to(run.ROOT)
        with monkeypatch.context() as patch:
            for name, value in {"ROOT": root, "ENVIRONMENT": root / ".venv", "PYTHON": python}.items():
                patch.setattr(run, name, value)
            patch.setattr(run, "run", lambda *command, cwd: commands.append(command) or int(fails))
            run.install("requirements.txt")
        return commands

    return setup


def test_set_up_recovers_and_then_does_nothing(setup, tmp_path):
    with pytest.raises(SystemExit, match="try again"):
        setup("é a", fails=True)
    (half := tmp_path / "é a" / ".venv" / "half-installed").touch()
    assert len(setup("é a")) == 2 and not half.exists()
    assert setup("é a") == []

    half.touch()
    (tmp_path / "é a" / "requirements.txt").write_text("numpy==2")
    assert len(setup("é a")) == 2 and half.exists(), "new pins go into the same environment"
    (tmp_path / "é a").rename(tmp_path / "moved")
    assert len(setup("moved")) == 2 and not (tmp_path / "moved" / ".venv" / "half-installed").exists()
