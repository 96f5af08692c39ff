"""The sentences and pages that the app, the commands and the report share."""
