"""The notebooks as a reader gets them, in my_work/ or in a zip from the site."""
