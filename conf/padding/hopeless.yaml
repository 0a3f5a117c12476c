name: hopeless
