"""What Cutline hands over: summaries and reports. No Qt."""
