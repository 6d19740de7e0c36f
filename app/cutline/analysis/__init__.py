"""From a dataset and the user's settings to everything that is shown or said. No Qt."""
