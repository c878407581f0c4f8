"""From the record and the settings to everyone's standing. Nothing here reads or writes."""
