"""Going back: the working copy to an earlier moment, and the live site to an earlier edition."""
