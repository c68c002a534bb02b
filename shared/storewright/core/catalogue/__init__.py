"""An instance's indexed copy of a space. It is derived, and answers every question about many documents."""
