"""What an instructor does with the record: open it, collect and grade work, and take steps."""
