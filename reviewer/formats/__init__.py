"""Other tools' files: `readers` for import and `writers` for export. Nothing here touches a suite or its store."""
