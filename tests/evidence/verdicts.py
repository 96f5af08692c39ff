"""Short ways to give verdicts and suggestions."""

from reviewer.model.verdict import Judgement, Suggestion
from reviewer.review.marking import Mark, mark


def give(workspace, runs, verdict, **more):
    mark(workspace, [Mark(run, verdict, **more) for run in (runs if isinstance(runs, list) else [runs])])


def judged(workspace, pairs, learned_from=()):
    workspace.add_judgements(
        [
            Judgement(
                wording=workspace.wording_id(run.address, run.rule),
                output=run.output,
                judge="a judge",
                model="fake",
                suggestion=Suggestion(by="judge", verdict=verdict),
                learned_from=learned_from,
            )
            for run, verdict in pairs
        ]
    )
