"""A model helps: it drafts rules and cases, and suggests verdicts. A person decides."""
