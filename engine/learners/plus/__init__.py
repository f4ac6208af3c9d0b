"""saga-plus: one champion, improved by whichever of two methods suits the world's episodes."""
