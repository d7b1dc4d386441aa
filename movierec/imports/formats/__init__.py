"""ImportData other services' exports into entries. Nothing here touches the database."""
