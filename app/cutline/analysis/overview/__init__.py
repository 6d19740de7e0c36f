"""What the Overview says: the headline, the main figures, the confusion matrix and three charts."""
