import subprocess

from reviewer.review.marking import Mark, mark
from reviewer.workspace.workspace import Workspace


def say(workspace, run, verdict, **more):
    return mark(workspace, [Mark(run, verdict, **more)])


def verdicts(workspace, runs):
    return [workspace.standing(run).verdict for run in runs]


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def only_file(suite, part):
    (path,) = (suite / "review" / part).iterdir()
    return path


def shown(workspace):
    """All that a workspace has to say of its store."""
    runs = {key: (workspace.run(key), workspace.standing(run)) for key, run in workspace.summaries.items()}
    listed = {at: {run.id for run in workspace.runs_of(at)} for at in workspace.cases}
    return runs, listed, sorted(map(str, workspace.problems))


def assert_up_to_date(workspace):
    workspace.refresh()
    assert shown(workspace) == shown(Workspace(workspace.folder))


def git(folder, *arguments):
    settings = ["-c", "user.name=Made Up", "-c", "user.email=made-up@example.invalid", "-c", "commit.gpgsign=false"]
    done = subprocess.run(["git", *settings, *map(str, arguments)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Review")
