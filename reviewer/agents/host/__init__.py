"""What runs in the agent's own process, under the user's interpreter, where reviewer need not be installed.

So it is written for Python 3.10, and imports only the standard library, the agent's framework and, by relative
imports, itself. `start_host.py` is the way in, and `own/agent_process.py` is the other end.
"""
