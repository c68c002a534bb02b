"""The page at which a person drops files for an agent."""
