"""Speed beside jarviscore-framework, and through every interface."""
