"""The kit behind The Loop by Hand."""
