"""The API's reasons to reject a request: field types first, then the rules across fields."""
