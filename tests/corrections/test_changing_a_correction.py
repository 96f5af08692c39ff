ASKS = "I can refund 100 at most. Shall I?"


def say(shop, *flags, code=0):
    return shop.reviewer("mark", shop.folder, "large", "--rule", "limit", *flags, code=code).stderr


def test_the_command_says_what_becomes_of_an_earlier_one(shop):
    assert "Your correction" not in shop.correct("Good morning.", turn=1)
    assert "Your correction of turn 1 is replaced" in shop.correct(ASKS)
    assert "Your correction of turn 2 stays" in say(shop, "--as", "broken", "--turn", 1)
    assert "Your correction of turn 2 no longer counts" in say(shop, "--as", "kept")


def test_it_can_be_taken_off_for_good(shop):
    assert "has no correction" in say(shop, "--as", "broken", "--no-correction", code=2)
    shop.correct(ASKS)
    assert "is empty" in shop.correct("", code=2)
    assert "taken off" in say(shop, "--as", "broken", "--no-correction")
    say(shop, "--as", "broken")
    assert [row["label"] for row in shop.export("kto")[0]] == [False]
    shop.reviewer("export", shop.folder, "-o", "out.jsonl")
    shop.reviewer("import", "copy", "out.jsonl")
    assert "Shall I" not in shop.reviewer("export", "copy", "--format", "kto").stdout


def test_json_is_never_taught_as_words_in_silence(shop):
    assert "taken as the words" not in shop.correct(ASKS)
    assert "taken as the words" in shop.correct({"reply": ASKS})
    assert "taken as the words" in shop.correct({"name": "refund", "arguments": {"order": 8}})
