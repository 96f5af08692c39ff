"""Three small agents with planted faults, for measuring how many breaks a way of testing finds.

`catalogue.py` lists them. Each agent's faultless form is a class, and each fault is a subclass that changes one thing.
Whoever works on a search for breaks should read neither the faults nor their witnesses, or the score means nothing.
"""
