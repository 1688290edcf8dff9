"""Users of a `Parser`, which never imports them."""
