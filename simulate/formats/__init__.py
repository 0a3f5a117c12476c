"""How a competition is run. Each format is a subclass of `base.Format`."""
