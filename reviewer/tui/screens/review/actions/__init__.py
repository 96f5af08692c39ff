"""What each key does, with a mixin for each group in `keys`.

An action imports its dialog when it is first used, since Textual's inputs and the code behind them are slow to load.
"""
