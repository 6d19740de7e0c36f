"""The views that pages are made of. None knows another: each sends intents to the store and draws the snapshot."""
