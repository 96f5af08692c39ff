"""The gate as JUnit XML: a test suite for each rule, and a test for each case."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from reviewer.analysis.gate_result import Gate
from reviewer.basics.text import visible
from reviewer.presentation import phrases

_NOT_IN_XML = re.compile("[\ufffe\uffff]")  # `visible` deals with the others


def junit(gate: Gate) -> bytes:
    root = Element("testsuites", name=_text(gate.name))
    if gate.reasons:
        _test(SubElement(root, "testsuite", name=_text(gate.name)), "the suite as a whole", gate.reasons)
    for found in gate.rules:
        rule = found.rule
        suite = SubElement(root, "testsuite", name=_text(f"Rule {rule.id}: {phrases.rule_title(rule)}"))
        if found.reasons:
            _test(suite, f"rule {rule.id} as a whole", found.reasons, rule.text)
        for case in found.cases:
            detail = f"{rule.text.strip()}\n{phrases.expectation(case.result.case)}"
            test = _test(suite, case.result.address, case.reasons, detail)
            if case.result.flag:
                SubElement(test, "skipped", message=_text(phrases.flagged(case.result)))
    for element in (root, *root):
        for total, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            element.set(total, str(sum(1 for _ in element.iter(tag))))
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _test(suite: Element, name: str, reasons: list[str], detail: str = "") -> Element:
    test = SubElement(suite, "testcase", classname=suite.attrib["name"], name=_text(name))
    if reasons:
        # Some CI systems show only the message, and others only the body.
        message = "; ".join(reasons)
        SubElement(test, "failure", message=_text(message)).text = _text(f"{message}\n\n{detail}".strip())
    return test


def _text(text: str) -> str:
    return _NOT_IN_XML.sub(lambda found: f"<U+{ord(found[0]):04X}>", visible(text))
