"""The two ways from the articles of a day to a hot list: the default, and the published one."""
