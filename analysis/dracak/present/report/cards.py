"""Findings as they stand in a report."""

from dracak.present.findings import advice_words, claim_words, evidence_words, standing_words
from dracak.present.report.document import Block, Card, Points
from dracak.studies.findings.records import Finding
from dracak.studies.grids import as_arguments
from dracak.translation import _


def cards(findings: list[Finding], names_fights: bool = False) -> list[Block]:
    """Faults come first. Near misses follow as a list."""

    def where(finding: Finding) -> str:
        return f"{finding.fight} – " * names_fights

    made = (finding for finding in findings if finding.level != "near miss")
    blocks: list[Block] = [
        Card(
            where(finding) + claim_words(finding),
            evidence_words(finding),
            standing_words(finding),
            finding.is_robust,
            advice_words(finding),
            as_arguments(finding.advice.changes) if finding.advice else "",
        )
        for finding in sorted(made, key=lambda finding: finding.level != "fault")
    ]
    near = [where(finding) + evidence_words(finding) for finding in findings if finding.level == "near miss"]
    return blocks + [Points(_("Not quite faults"), near)] * bool(near)
