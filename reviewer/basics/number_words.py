"""The English words for numbers below a hundred."""

_BELOW_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve "
    "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

BELOW_TWENTY = tuple(_BELOW_TWENTY.split())
TENS = dict(zip(range(20, 100, 10), _TENS.split(), strict=True))
NUMBER_OF_WORD = {word: number for number, word in (*enumerate(BELOW_TWENTY), *TENS.items())}
