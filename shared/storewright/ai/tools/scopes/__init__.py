"""The Site and Content scopes: a visual editor's tools and a content editor's, over the store's documents."""
