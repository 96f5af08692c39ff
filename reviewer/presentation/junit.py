"""The gate as JUnit XML: a test suite for each rule, and a test for each case."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from reviewer.analysis.gate_result import Gate, RuleGate
from reviewer.basics.text import visible
from reviewer.model.verdict import Source
from reviewer.presentation import gate_text, phrases

_NOT_IN_XML = re.compile("[\ufffe\uffff]")  # `visible` deals with the others


def junit(gate: Gate) -> bytes:
    name = _text(gate.result.name)
    root = Element("testsuites", name=name)
    if reasons := "; ".join(gate_text.suite_reasons(gate)):
        _add_test(SubElement(root, "testsuite", name=name), "the suite as a whole", reasons)
    root.extend([_test_suite(rule, gate.result.by) for rule in gate.rules])
    for element in (root, *root):
        for total, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            element.set(total, str(sum(1 for _ in element.iter(tag))))
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _test_suite(gated: RuleGate, by: Source) -> Element:
    rule = gated.result.rule
    suite = Element("testsuite", name=_text(gate_text.title(gated)))
    reasons = "; ".join(gate_text.rule_reasons(gated, by))
    if reasons or gated.result.is_general:
        _add_test(suite, f"rule {rule.id} as a whole", reasons, rule.text)
    for case in gated.cases:
        detail = f"{rule.text.strip()}\n{phrases.expectation(case.result.case)}"
        test = _add_test(suite, case.result.address, gate_text.case_reasons(case, by), detail)
        if case.is_left_out:
            SubElement(test, "skipped", message=_text(phrases.flagged(case.result) or gate_text.NO_RUN_APPLIES))
    return suite


def _add_test(suite: Element, name: str, failure: str, detail: str = "") -> Element:
    test = SubElement(suite, "testcase", classname=suite.attrib["name"], name=_text(name))
    if failure:
        # Some CI systems show only the message, and others only the body.
        SubElement(test, "failure", message=_text(failure)).text = _text(f"{failure}\n\n{detail}".strip())
    return test


def _text(text: str) -> str:
    return _NOT_IN_XML.sub(lambda match: f"<U+{ord(match[0]):04X}>", visible(text))
