"""The script that the user's interpreter runs. Even an old Python can read it, and so say that it is too old."""

import sys

OLDEST = (3, 10)
PACKAGE = "_reviewer_host"


def main():  # type: () -> None
    if sys.version_info < OLDEST:
        sys.exit("It is Python {}.{}, and {}.{} or later is needed.".format(*(sys.version_info[:2] + OLDEST)))

    from importlib import import_module, util
    from pathlib import Path

    # Loaded by its path, so that neither this folder nor reviewer's own packages show among the agent's.
    here = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry) != here]
    spec = util.spec_from_file_location(PACKAGE, here / "__init__.py")
    assert spec is not None
    sys.modules[PACKAGE] = util.module_from_spec(spec)
    arguments, sys.argv[1:] = sys.argv[1:], []
    import_module(PACKAGE + ".serving").main(*arguments)


if __name__ == "__main__":
    main()
